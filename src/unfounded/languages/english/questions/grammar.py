"""Just enough English grammar to find verbs and names without a tagger."""

import re
import unicodedata
from functools import lru_cache

from unfounded.languages.english import lexicon
from unfounded.languages.english.lexicon import MONTH, SMALL_NUMBERS, WEEKDAY
from unfounded.languages.english.text import EnglishTextRules
from unfounded.languages.patterns import word_set
from unfounded.languages.rules.text import Piece

TEXT = EnglishTextRules()


PREPOSITIONS = lexicon.PREPOSITIONS | word_set("amongst following")
DETERMINERS = word_set("a an the his her its their this these that those each every any some another")
AUXILIARIES = word_set("is are was were has have had does do did can must will shall should may")
NUMBER = rf"(?:\d+(?:,\d{{3}})*(?:\.\d+)?(?: (?:million|billion))?|{'|'.join(SMALL_NUMBERS)})"
UNIT = (
    r"(?:square )?(?:(?:kilo|centi|milli)?met(?:re|er)s|km²?|[cm]?m|miles|feet|ft|inches|hectares|acres|(?:kilo)?grams"
    r"|kg|pounds|lb|tonnes|tons|lit(?:re|er)s|°[CF]|km/h|mph|knots|light[- ]years|[KMGT]i?B|ms|percent|per cent|euros"
    r"|dollars|megawatts|MW)"
)

_IRREGULAR = {
    form: forms.split("/")[0]
    for forms in """
        bear/bore/born become/became begin/began/begun beat/beaten break/broke/broken bring/brought build/built
        buy/bought catch/caught choose/chose/chosen come/came draw/drew/drawn drive/drove/driven eat/ate/eaten
        fall/fell/fallen fight/fought find/found flee/fled fly/flew/flown get/got give/gave/given go/went/gone
        grow/grew/grown hold/held keep/kept know/knew/known lay/laid lead/led leave/left lose/lost make/made meet/met
        overthrow/overthrew/overthrown pay/paid rebuild/rebuilt ride/rode/ridden rise/rose/risen run/ran see/saw/seen
        sell/sold send/sent shoot/shot show/shown sing/sang/sung sink/sank/sunk sit/sat speak/spoke/spoken spend/spent
        stand/stood steal/stole/stolen strike/struck swear/swore/sworn take/took/taken teach/taught tell/told
        undertake/undertook/undertaken win/won withdraw/withdrew/withdrawn write/wrote/written set/set put/put hit/hit
        split/split cast/cast
        """.split()  # noqa: SIM905
    for form in forms.split("/")[1:]
}
_PRESENT_VERBS = word_set(
    """accept allow apply approve belong boil carry close come connect consist contain cost cover cross default derive
    drain empty encrypt end expire extend flow get give go handle hold issue join keep last lie limit listen live log
    make mean measure meet melt need occupy open orbit own pay provide reach read receive reject renew require retain
    retry return rise rotate run send serve sign span stand start stay store stretch support take time use wait weigh
    write"""
)
_NOT_VERBS = word_set("red bed hundred speed seed breed feed need sacred kindred indeed greed creed shed sled reed")
_ADDS_ED = re.compile(r"(?:nd|rd|[cfhnprs]t|ck|rk|[cs]h|ss|rm|rn|gn|ain|oin|oy|ay|ow|ppear)ed$")  # "founded"
_ADDS_D = re.compile(r"(?:[^eo]at|iz|[cvu]|rg|[^aeiou][ai][dmnr]|[aiou]s|[bpt]l)ed$")  # "located"
_CALENDAR = re.compile(rf"{MONTH}|{WEEKDAY}")
# Negations and adverbs.
_IN_NO_PHRASE = re.compile(
    r"(?i:not|no|never|cannot|\w*n['’]t|now|still|only|even|already|up|down|out|says?|said|ca|wo)|[a-z]+(?:al|nt|ed|e|t|s)ly"
)
_PARTICLE = r"of the|of|the|de la|de|del|della|da|di|du|van der|van|von|la|le|al|bin|ibn|mac|upon|y|&"
_CAPITAL = r"[^\W\d_a-zß-ÿ]"
# "J.R.", "St.", "al-Farabi", "O'Brien"
_NAME_WORD = rf"(?:(?:{_CAPITAL}\.)+|(?:St|Dr|Mr|Mrs|Mt|Jr|Sr)\.|(?:al-|d['’])?{_CAPITAL}\w*(?:(?:-|['’](?!s\b))\w+)*)"
# "Duke of York", "Hadrian's Wall"
_NAME = re.compile(rf"(?<![\w'’-]){_NAME_WORD}(?:(?: (?:{_PARTICLE})|['’]s)? {_NAME_WORD})*")
_LETTERS = str.maketrans(
    {"æ": "ae", "Æ": "Ae", "ø": "o", "Ø": "O", "ł": "l", "Ł": "L", "đ": "d", "ð": "d", "þ": "th", "Þ": "Th", "ı": "i"}
    | {"œ": "oe", "ß": "ss", "’": "'", "‘": "'", "“": '"', "”": '"', "–": "-", "—": "-", "−": "-"}
)


def words(text: str) -> list[str]:
    return [word.text for word in TEXT.words(text)]


def unaccented(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text.translate(_LETTERS)) if not unicodedata.combining(c))


def lemma(word: str) -> str:
    """The form under which "won", "wins" and "win" meet."""
    plain = unaccented(word).lower()
    return TEXT.term(_IRREGULAR.get(plain, plain))


def lemmas(text: str) -> set[str]:
    """Those of the content words."""
    return {lemma(word) for word in words(text) if not is_grammar(word)}


def is_grammar(word: str) -> bool:
    return TEXT.is_function_word(word) or word.lower() in PREPOSITIONS or word.lower() in AUXILIARIES


def is_particle(word: str) -> bool:
    """Whether a word in lower case can stand inside a person's name."""
    return bool(re.fullmatch(_PARTICLE, word))


def is_past(word: str) -> bool:
    """Whether a word is a past tense or a past participle."""
    return word in _IRREGULAR or (word.islower() and word.endswith("ed") and word not in _NOT_VERBS)


def plain_form(past: str) -> str:
    """The form "win" for "won", and "found" for "founded". Empty where the spelling does not show it."""
    if past in _IRREGULAR:
        return _IRREGULAR[past]
    if _ADDS_ED.search(past):
        return past.removesuffix("ed")
    return past[:-1] if _ADDS_D.search(past) else ""


def verbs(text: str) -> list[Piece]:
    """The verbs that could carry a clause, auxiliaries among them."""
    return list(_verbs(text))


@lru_cache(maxsize=256)  # each rule asks again about the same clause
def _verbs(text: str) -> list[Piece]:
    found, before = [], ""
    for word in TEXT.words(text):
        # After a determiner or a preposition such a word is an adjective or a noun: "an armed ship", "in use".
        in_place = before.lower() not in DETERMINERS and before.lower() not in PREPOSITIONS
        in_place = in_place and not before.endswith(("'s", "’s"))
        hyphenated = "-" in (text[word.start - 1 : word.start], text[word.end : word.end + 1])
        if word.text in AUXILIARIES or (in_place and not hyphenated and (is_past(word.text) or _is_present(word.text))):
            found.append(word)
        before = word.text
    # "Access logs are kept": before an auxiliary, what looks like a present tense is a noun.
    auxiliary = next((verb.start for verb in found if verb.text in AUXILIARIES), 0)
    return [verb for verb in found if verb.start >= auxiliary or is_past(verb.text)]


def _is_present(word: str) -> bool:
    stems = (word, word.removesuffix("s"), word.removesuffix("es"), word.removesuffix("ies") + "y")
    return not _PRESENT_VERBS.isdisjoint(stems)


def names(text: str) -> list[Piece]:
    """Runs of capitalised words. A sentence's first word is left out where it is only grammar."""
    found = []
    for match in _NAME.finditer(text):
        start = match.start()
        for word in TEXT.words(match[0]):
            if not is_grammar(word.text) or (len(word.text) == 1 and match[0][word.end : word.end + 1] == "."):
                name = Piece.trimmed(text, start + word.start, match.end())
                if name.text[:1].isalpha() and not _CALENDAR.fullmatch(name.text):
                    found.append(name)
                break
    return found


def noun_phrases(text: str) -> list[Piece]:
    """Runs of content words between the verbs. Without a tagger, a run may hold a verb that `verbs` does not know."""
    carrying = set(verbs(text))
    found: list[Piece] = []
    for word in TEXT.words(text):
        if word in carrying or is_grammar(word.text) or _IN_NO_PHRASE.fullmatch(word.text):
            continue
        goes_on = found and text[found[-1].end : word.start] in (" ", "-")
        found.append(Piece.trimmed(text, found.pop().start if goes_on else word.start, word.end))
    return found


def phrase_pattern(phrase: str) -> str:
    return rf"(?<![\w-]){re.escape(phrase)}(?![\w-])"


def without_brackets(text: str) -> str:
    for _ in range(2):  # one level of nesting
        text = re.sub(r" ?\([^()]*\)| ?\[[^\[\]]*\]", lambda match: match[0] if _is_glued(match) else "", text)
    return text


def _is_glued(match: re.Match[str]) -> bool:
    """Whether brackets belong to the word before them, as in "tin(II)" or "close()"."""
    return match[0][0] == "(" and match.start() > 0
