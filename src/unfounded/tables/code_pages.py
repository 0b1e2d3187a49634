"""Guessing the code page of text that is not Unicode.

Statistical detectors go wrong on the commonest case, mostly ASCII with a few accents or curly quotes. So each code
page is first judged by how much of its reading no writer would produce, and the detector only breaks ties.
"""

import re
import unicodedata

SAMPLE_BYTES = 1 << 16

_WESTERN = "cp1252"
# Each East Asian code page, with the byte pairs that hold its everyday characters.
_DOUBLE_BYTE = {
    "cp949": re.compile(rb"[\xa1-\xa4\xb0-\xc8][\xa1-\xfe]"),
    "gb18030": re.compile(rb"[\xa1-\xa3\xb0-\xd7][\xa1-\xfe]|\xa8[\xa1-\xba]"),
    "cp932": re.compile(rb"[\x81-\x83\x88-\x98]."),
    "cp950": re.compile(rb"[\xa1-\xc6]."),
}
# Each Latin code page, with the alphabets that it was made for.
_LATIN = {
    _WESTERN: ["àâæçéèêëîïôœùûüÿ", "äöüßåæøé", "áéíñóúü", "áàâãçéêíóôõúü", "àèéìòùïç", "áðéíóúýþæö"],
    "cp1250": ["ąćęłńóśźż", "áčďéěíňóřšťúůýž", "áäčďéíĺľňóôŕšťúýž", "áéíóöőúüű", "ăâîşţ", "čćđšž"],
    "cp1254": ["âçğıîöşûü"],
    "cp1257": ["ąčęėįšųūž", "āčēģīķļņšūž"],
    "mac_roman": ["àâæçéèêëîïôœùûüÿ", "äöüßåæøé", "áéíñóúü", "áàâãçéêíóôõúü"],
}
_OTHER_SCRIPTS = ["cp1251", "cp1253", "cp1255", "cp1256", "cp874"]
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]")
_IN_WORDS = "’–—…\xa0\xad·´"
_LETTERS_THAT_SHOW_AN_ALPHABET = 12


def likeliest_code_page(sample: bytes) -> str:
    sample = sample[:SAMPLE_BYTES]
    sample = sample.rsplit(b"\n", 1)[0] or sample  # the cut may have split a character
    order = [_WESTERN, *_DOUBLE_BYTE, *_LATIN, *_OTHER_SCRIPTS]
    oddity = {page: _oddity(sample, page) for page in order}
    tied = [page for page in oddity if oddity[page] == min(oddity.values())]
    scripts = [page for page in tied if page in _OTHER_SCRIPTS]
    if tied[0] == _WESTERN or not scripts:
        return tied[0]

    from charset_normalizer import from_bytes

    best = from_bytes(sample, cp_isolation=tied, preemptive_behaviour=False).best()
    return best.encoding if best else tied[0]


def _oddity(sample: bytes, page: str) -> float:
    """Roughly, how many bytes become something unlikely when `sample` is read as `page`."""
    text = f"  {sample.decode(page, 'replace')} "
    places = [match.start() for match in _BEYOND_ASCII.finditer(text)]
    undefined = 4 * text.count("\ufffd")
    if page in _DOUBLE_BYTE:
        return undefined + sum(_double_byte_oddity(text[at - 1 : at + 2], page) for at in places)
    odd = undefined + sum(_is_odd(text[at - 2 : at + 2], latin=page in _LATIN) for at in places)
    letters = [text[at].lower() for at in places if text[at].isalpha()]
    if page in _LATIN and len(letters) >= _LETTERS_THAT_SHOW_AN_ALPHABET:
        foreign = min(sum(letter not in alphabet for letter in letters) for alphabet in _LATIN[page])
        # Names from many languages meet in Western text, so it is allowed some.
        return odd + max(0, foreign - len(letters) / 10 * (page == _WESTERN)) / 4
    return odd


def _double_byte_oddity(window: str, page: str) -> float:
    """1 for a rare character, or for one that stands alone against a Latin word; else 0."""
    before, character, after = tuple(window)
    if not _DOUBLE_BYTE[page].fullmatch(character.encode(page, "replace")):
        return 1
    is_ideograph = unicodedata.category(character) == "Lo"
    return 1 if is_ideograph and before.isascii() and after.isascii() and (before + after).strip().isalpha() else 0


def _is_odd(window: str, *, latin: bool) -> bool:
    """Whether the third of these four characters is out of place: a symbol or a capital within a word, or the like."""
    earlier, before, character, after = tuple(window)
    if unicodedata.category(character)[0] not in "LM" or character in "ªºµ":
        beside_a_symbol = not before.isascii() and not before.isalpha() and before not in _IN_WORDS
        inside_a_word = before.isalpha() and after.isalpha()
        return character not in _IN_WORDS and (inside_a_word or beside_a_symbol)
    if character.isupper() and before.islower():
        return True
    if latin:
        follows_a_symbol = not before.isascii() and not before.isalpha() and before not in _IN_WORDS + "“‘„«¿¡"
        return follows_a_symbol or not (earlier.isascii() or before.isascii())
    return any(neighbour.isascii() and neighbour.isalpha() for neighbour in (before, after))
