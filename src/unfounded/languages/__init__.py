"""All that differs by language."""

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
