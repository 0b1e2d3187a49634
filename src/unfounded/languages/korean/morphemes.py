"""Morphological analysis by Kiwi. The tags are its own: https://github.com/bab2min/Kiwi#품사-태그."""

import re
import threading
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any, NamedTuple

from unfounded.errors import import_extra
from unfounded.languages.hangul import compose

NOUNS = ("NNG", "NNP", "NNB", "NR", "NP", "SL", "SH", "SN", "XSN", "XPN", "XR")
PREDICATES = ("VV", "VA", "VX", "VCP", "VCN", "XSV", "XSA")
_UNREADABLE = re.compile("[\x00\xa0\u200b\ufeff\ud800-\udfff]")
_LONGEST_CACHED = 4000
_loading = threading.Lock()


class Morpheme(NamedTuple):
    """`form` is the dictionary form. Contracted morphemes overlap: 주 and 었 both lie on 줬.

    Attributes:
        tag: The part of speech. Particles start with J, endings with E.
        sentence: The number of the sentence that it is in.
        part: What `inflect` takes: the form and the tag, with a verb's conjugation class.
    """

    form: str
    tag: str
    start: int
    end: int
    sentence: int
    part: tuple[str, str]


def analyse(text: str) -> tuple[Morpheme, ...]:
    """The morphemes of a text, with offsets into it as it was given."""
    return _analyse(text) if len(text) <= _LONGEST_CACHED else _analyse.__wrapped__(text)


def inflect(parts: Iterable[tuple[str, str]]) -> str:
    """Spell (form, tag) pairs as Korean: [("주", "VV"), ("ᆫ다", "EF")] gives 준다."""
    return str(_kiwi().join(list(parts)))


def require_kiwi() -> Any:
    return import_extra("kiwipiepy", extra="ko", purpose="Korean")


@lru_cache(maxsize=8192)
def _analyse(text: str) -> tuple[Morpheme, ...]:
    composed, offsets = compose(_UNREADABLE.sub(" ", text))
    return tuple(
        Morpheme(m.form, m.tag.partition("-")[0], offsets[m.start], offsets[m.end], m.sent_position, (m.form, m.tag))
        for m in _kiwi().tokenize(composed)
    )


def _kiwi() -> Any:
    with _loading:
        return _load()


@cache
def _load() -> Any:
    # With names of several words as one morpheme, a search for one of the words would miss them.
    return require_kiwi().Kiwi(num_workers=1, load_multi_dict=False, load_typo_dict=False)
