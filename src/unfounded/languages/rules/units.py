"""Units of measurement, so that 98 km and 61 miles are one answer and 98 km and 98 miles are two."""

import re
from collections.abc import Mapping
from decimal import Decimal

from unfounded.languages.rules.quantities import Quantity


class Units:
    """`table` has, for each dimension, a unit's size and its spellings. `ending` is what must follow a unit."""

    def __init__(self, table: Mapping[str, Mapping[str, str]], ending: str) -> None:
        self._names = [f"{dimension} {Decimal(size)}" for dimension, units in table.items() for size in units]
        spellings = "|".join(f"({spelled})" for units in table.values() for spelled in units.values())
        self._pattern = re.compile(rf"[ \u00a0-]?(?:{spellings}){ending}", re.IGNORECASE)

    def attached(self, quantity: Quantity, text: str) -> Quantity:
        """A number together with the unit after it, if it has one. Its `unit` is then "length 1E+3" for km."""
        match = self._pattern.match(text, quantity.end)
        if not match or match.lastindex is None or quantity.value is None or quantity.form not in ("count", "day"):
            return quantity
        return quantity._replace(end=match.end(), form="count", days=(), unit=self._names[match.lastindex - 1])


def in_unit_of(quantity: Quantity, other: Quantity) -> Quantity:
    """`quantity` converted to the unit of `other`, where they measure the same thing."""
    if quantity.value is None or not (quantity.unit and other.unit and quantity.form == other.form == "count"):
        return quantity
    (dimension, size), (other_dimension, other_size) = quantity.unit.split(), other.unit.split()
    if dimension != other_dimension:
        return quantity
    return quantity._replace(value=quantity.value * Decimal(size) / Decimal(other_size), unit=other.unit)
