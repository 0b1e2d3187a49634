"""Units of measurement, so that 98 km and 61 miles are one answer and 98 km and 98 miles are two."""

import re
from decimal import Decimal

from unfounded.languages.quantities import Quantity

# For each dimension, a unit's size and its spellings.
_UNITS = {
    "area": {
        "1e6": r"km2|km²|(?:square|sq\.?) (?:km|kilomet(?:re|er)s?)",
        "2589988": r"(?:square|sq\.?) (?:mi|miles?)",
        "1": r"m2|m²|(?:square|sq\.?) (?:m|met(?:re|er)s?)",
        "0.092903": r"(?:square|sq\.?) (?:ft|feet|foot)",
        "4046.856": "acres?",
        "1e4": "ha|hectares?",
    },
    "speed": {"1": r"km/h|kph|kilomet(?:re|er)s (?:per|an) hour", "1.609344": "mph|miles (?:per|an) hour"},
    "length": {
        "1e3": "km|kilomet(?:re|er)s?",
        "1": "m|met(?:re|er)s?",
        "1e-2": "cm|centimet(?:re|er)s?",
        "1e-3": "mm|millimet(?:re|er)s?",
        "1609.344": "mi|miles?",
        "0.9144": "yd|yards?",
        "0.3048": "ft|feet|foot",
        "0.0254": "inch|inches",
    },
    "mass": {"1": "kg|kilos?|kilograms?", "1e-3": "g|grams?", "0.453592": "lbs?|pounds?", "0.0283495": "oz|ounces?"},
    "time": {
        "1": "secs?|seconds?",
        "60": "mins?|minutes?",
        "3600": "hrs?|hours?",
        "86400": "days?",
        "604800": "weeks?",
    },
    "calendar": {"1": "months?", "12": "yrs?|years?", "120": "decades?", "1200": "century|centuries"},
}
_SIZES = [(dimension, Decimal(size)) for dimension, units in _UNITS.items() for size in units]
_UNIT = re.compile(
    rf"[ \u00a0-]?(?:{'|'.join(f'({spellings})' for units in _UNITS.values() for spellings in units.values())})(?!\w)",
    re.IGNORECASE,
)


def with_unit(quantity: Quantity, text: str) -> Quantity:
    """A number together with the unit after it, if it has one."""
    match = _UNIT.match(text, quantity.end)
    if not match or match.lastindex is None or quantity.value is None or quantity.form not in ("count", "day"):
        return quantity
    dimension, size = _SIZES[match.lastindex - 1]
    return quantity._replace(end=match.end(), form="count", days=(), unit=f"{dimension} {size}")


def in_unit_of(quantity: Quantity, other: Quantity) -> Quantity:
    """`quantity` converted to the unit of `other`, where they measure the same thing."""
    if quantity.value is None or not (quantity.unit and other.unit and quantity.form == other.form == "count"):
        return quantity
    (dimension, size), (other_dimension, other_size) = quantity.unit.split(), other.unit.split()
    if dimension != other_dimension:
        return quantity
    return quantity._replace(value=quantity.value * Decimal(size) / Decimal(other_size), unit=other.unit)
