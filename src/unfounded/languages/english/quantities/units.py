"""English units of measurement."""

from unfounded.languages.rules.units import Units

# Only its case tells a bit from a byte. Rates come first, since they begin like the sizes.
DATA_UNITS = {
    "bandwidth": {
        "125": r"(?-i:[Kk]bps|Kb/s)|kbit/s|kilobits (?:per|a) second",
        "125e3": r"(?-i:[Mm]bps|MBPS|Mb/s)|mbit/s|megabits (?:per|a) second",
        "125e6": r"(?-i:[Gg]bps|GBPS|Gb/s)|gbit/s|gigabits (?:per|a) second",
        "1e3": r"kb(?:ps|/s)|kilobytes (?:per|a) second",
        "1e6": r"mb(?:ps|/s)|megabytes (?:per|a) second",
        "1e9": r"gb(?:ps|/s)|gigabytes (?:per|a) second",
    },
    "data": {
        "125e3": "(?-i:Mb)|mbits?|megabits?",
        "125e6": "(?-i:Gb)|gbits?|gigabits?",
        "125e9": "(?-i:Tb)|tbits?|terabits?",
        "1e3": "kb|kilobytes?",
        "1e6": "mb|megabytes?",
        "1e9": "gb|gigabytes?",
        "1e12": "tb|terabytes?",
    },
}
_TABLE = {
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
    "mass": {
        "1e3": "tonnes?",
        "1": "kg|kilos?|kilograms?",
        "1e-3": "g|grams?",
        "1e-6": "mg|milligrams?",
        "0.453592": "lbs?|pounds?",
        "0.0283495": "oz|ounces?",
    },
    "volume": {
        "1e3": "kl|kilolit(?:re|er)s?",
        "1": "l|lit(?:re|er)s?",
        "1e-3": "ml|millilit(?:re|er)s?",
        "3.78541": "gal|gallons?",
    },
    "energy": {"1e-3": "(?-i:mWh)", "1": "wh", "1e3": "kwh", "1e6": "mwh"},
    "power": {"1e-3": "(?-i:mW)|milliwatts?", "1": "w|watts?", "1e3": "kw|kilowatts?", "1e6": "mw|megawatts?"},
    **DATA_UNITS,
    "time": {
        "1e-3": "ms|milliseconds?",
        "1": "secs?|seconds?|(?<= )s",
        "60": "mins?|minutes?",
        "3600": "h|hrs?|hours?",
        "86400": "days?",
        "604800": "weeks?",
    },
    "calendar": {"1": "months?", "12": "yrs?|years?", "120": "decades?", "1200": "century|centuries"},
}
UNITS = Units(_TABLE, ending=r"(?!\w)")
