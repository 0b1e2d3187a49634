"""All that differs by language.

`base.Language` is what a language supplies: checkpoints, prompt templates, and one object for each interface in
`rules/`. `english/` and `korean/` supply all of it. `other.py` is the least that works: it subclasses English and
replaces two sets of rules, and a new language can start the same way. `recognition.py` tells which one a text needs.
"""

from functools import cache

from unfounded.languages.base import Language
from unfounded.plugins import Registry

LANGUAGES: Registry[type[Language]] = Registry(
    "language",
    {
        "en": "unfounded.languages.english:English",
        "ko": "unfounded.languages.korean:Korean",
        "other": "unfounded.languages.other:OtherLanguage",
    },
)


@cache
def load_language(code: str = "en") -> Language:
    return LANGUAGES.load(code)()


__all__ = ["LANGUAGES", "Language", "load_language"]
