"""English preambles, attributions, short answers and negation."""

import re
from collections.abc import Sequence

from unfounded.languages.english.facts import lexicon
from unfounded.languages.english.refusals.phrases import INVITATION
from unfounded.languages.patterns import any_of, word_set
from unfounded.languages.rules.claims import ClaimRules, Degree, Frame
from unfounded.languages.rules.text import Piece, find_pieces

_GIVEN = r"(?:given|provided|above|available|supplied|retrieved|attached|following|structured|news|json|search)"
# "2", "1, 2 and passage 4"
_NUMBERS = r"\[?\d{1,3}\]?(?:(?:,? and |, ?| ?& ?| ?- ?)(?:passage )?\d{1,3}){0,8}"
_PART = r"(?:passages?|documents?|sources?|contexts?|excerpts?|docs?|snippets?)"
# What the answer was written from: "the provided context", "passages 1 and 2"
_MATERIAL = (
    rf"(?:(?:the|this|these|those|your|their|both|all) )?(?:{_GIVEN} ){{0,3}}"
    rf"(?:{_PART}(?: {_NUMBERS})?|articles?|text|data|information|results)"
    rf"(?: (?:that )?(?:you |i was )?{_GIVEN})?(?: in json format)?"
)
_IN_MATERIAL = rf"{_MATERIAL}(?: (?:in|from|by) {_MATERIAL})?"
_SAYS = (
    r"(?:(?:also|further|specifically|clearly|explicitly|then) )?"
    r"(?:(?:state|mention|note|suggest|indicate|explain|report|say|emphasi[sz]e|highlight|argue|conclude|add|confirm"
    r"|show|reveal|claim)s?|points? out|tells? us)"
)
_COURTESY = (
    r"(?:thanks?(?: you)? for (?:[a-z]+ ?){1,3}|(?:great|good) question|(?:i(?:['’]m| am) )?(?:happy|glad) to help"
    r"|i can help(?: you)?(?: with that)?|let me explain)"
)
_CONNECTIVE = (
    r"(?:additionally|also|alternatively|besides|certainly|consequently|finally|first(?:ly)?|for example"
    r"|for instance|furthermore|hence|however|in addition|in conclusion|in fact|in short|in summary|indeed|lastly"
    r"|meanwhile|moreover|nevertheless|next|nonetheless|of course|okay|on the other hand|overall|second(?:ly)?"
    r"|similarly|so|sure|therefore|third(?:ly)?|thus|to sum(?:mari[sz]e| up)|well|yes|yeah|yep|no)"
)
# Words at the start of a sentence that assert nothing.
_OPENING = re.compile(
    any_of(
        rf"{_CONNECTIVE}\s?,",
        # "Hi Anna, thanks", but not: Hello Kitty, a cartoon cat
        r"(?:hello|hi|hey|dear)(?: [\w.]+){0,2},(?= (?:thanks?|sorry|unfortunately|yes|no|i|we|your?)\b)",
        # "Great question: the mill closed in 1988"
        rf"{_COURTESY}\s?(?:[,:—–]|- )(?=\s?(?:\S+ ){{3}})",
        r"here(?:['’]s| is) (?:the|my|your) answer\s?(?:[:—–]|- )",
        r"(?:final answer|answer|summary|note|tl;dr|step \d{1,2})\s?:",
        r"(?:it(?:['’]s| is) (?:also )?(?:important to note|worth (?:noting|mentioning))|it should be noted) that\b",
        r"(?:please note|note|keep in mind|it (?:appears|seems)|d(?:id|o) you know) that\b",
        # "Did you know the mill closed?" tells something, and the same with a question word does not.
        r"did you know\b(?! (?:wh\w+|how|if|about|of|any\w*)\b)(?= \w+ \w+ \w)",
        r"i(?:['’]m| am) not (?:entirely |quite |completely )?(?:sure|certain),? but\b",
        r"i (?:don['’]t|do not) know(?: for sure)?,? but\b",
        r"i (?:think|believe|guess)(?: that)?\b",
        r"but\b|and\b",
        # "In the given text,"
        rf"(?:from|in|per) {_IN_MATERIAL},",
        # "Passage 2 also states that"
        rf"{_MATERIAL} {_SAYS}(?: that\b|:)",
    )
    + r"\s*",
    re.IGNORECASE,
)
_ACCORDING_TO = any_of(
    r"based (?:solely |only )?on|according to|as per",
    r"(?:as )?(?:mentioned|stated|noted|described|seen|explained|indicated|shown|outlined|suggested) (?:in|by)",
)
# These may stand anywhere in a sentence.
_ATTRIBUTION = re.compile(
    any_of(
        # ", according to the passage."
        rf"(?:, )?\b{_ACCORDING_TO} {_IN_MATERIAL}(?:,|(?=\s?(?:[.:;!)]|$)))",
        # "Hours: the text says that it opens at nine"
        rf"(?<=: ){_MATERIAL} {_SAYS} that ",
    ),
    re.IGNORECASE,
)
# "(see passage 2)", "[Doc #3]"
_PASSAGE_MENTION = re.compile(
    rf" ?[(\[](?:(?:see|from|per|in|ref|refer to|reference|source)[.:]? )?{_PART} ?#?{_NUMBERS}[)\]]", re.IGNORECASE
)
_AUTHOR, _YEAR = r"[A-Z][\w'’-]{1,30}", r"(?:1[5-9]|20)\d\d[a-z]?"
_REFERENCE = re.compile(
    any_of(
        rf"\({_AUTHOR}(?:,? et al\.?|(?: and| &) {_AUTHOR}|,),? {_YEAR}\)",  # "(Okoro and Lind, 2019)"
        rf"\b{_AUTHOR} et al\.?,? \(?{_YEAR}\)?",  # "Okoro et al. (2019)"
    )
)
_WRITING = r"(?:answer|summary|overview|response|information|breakdown|explanation|list|details|steps|guide)"
_ASSENT = r"(?:sure(?: thing)?|certainly|of course|absolutely)"
_SORRY = any_of(
    r"(?:(?:i|we)(?:['’]m| am|['’]re| are) )?(?:so |very |really |truly )?sorry",
    r"(?:i|we) (?:sincerely )?apologi[sz]e",
)
# A whole sentence of small talk.
_PLEASANTRY = re.compile(
    any_of(
        _ASSENT,
        r"okay|ok|hello|hi(?: there)?|hey|enjoy|good luck|cheers|sorry",
        r"(?:that(?:['’]s| is) a )?(?:great|good|excellent|interesting) question",
        r"you(?:['’]re| are) welcome",
        r"(?:hello|hi|hey|dear),?(?: [\w.]+){1,2}[,!]",  # "Dear Ms. Rowe,"
        r"(?:sources?|references?|citations?):",
        r"(?:(?:best|kind|warm) )?regards|sincerely|best wishes|all the best|best,",
        r"no (?:problem|worries)(?: at all)?|my pleasure",
        # "We apologise for any inconvenience"
        rf"{_SORRY} (?:for|about) (?:th(?:at|is)|(?:the|any|this) (?:trouble|confusion|inconvenience|delay|wait))",
        # "I'm sorry to hear you want to leave"
        rf"{_SORRY} to hear (?:that|this|(?:that |about )?your?(?:['’]re)?(?: (?-i:[a-z]+)){{1,5}})",
        r"i (?:\w+ly )?understand (?:how \w+ing (?:this|that|it) (?:must|can) be|your (?:concerns?|frustration))",
        r"have a (?:nice|great|good) day|that(?:['’]s| is) (?:it|all)",
    )
    + r"\W*",
    re.IGNORECASE,
)
# The start of a sentence of small talk.
_TALK = re.compile(
    any_of(
        rf"(?:i )?hope (?:this|that|it|these)(?: {_WRITING})? "
        r"(?:helps?|helped|answers|clarifies|(?:is|was) (?:help|use)ful)",
        rf"(?:please |just )?{INVITATION}",
        # "If you have any questions, just ask"
        r"if you (?:have|need|want|would like|['’]d like) (?:any|more|further|additional)\b.{0,80}"
        r"(?:let me know|feel free|just ask|hesitate)",
        r"thanks?(?: you)?(?: for (?:asking|your|the question|reaching|contacting)|\W*$)",
        # "I'd be happy to help"
        r"(?:i(?:['’]d| would|['’]m| am|['’]ll| will)(?: be)? )?"
        r"(?:happy|glad) to (?:help|assist|answer|explain|provide)",
        r"i can (?:\w+ly )?(?:help|answer|assist)\b",
        r"(?:let me|let['’]s|i(?:['’]ll| will)) "
        r"(?:explain|summari[sz]e|help|answer|break|look|take a look|walk|provide)",
        # "Here is a short summary", unless the summary follows a colon in the same sentence
        rf"(?:here|below)(?:['’]s| is| are) (?:[\w-]+ ){{0,4}}(?:{_WRITING}|what i found)\b(?!.*: \W?\w)",
        r"(?:here|below)(?:['’]s| is| are)\b.*:$",
        r"word count\b|\(?\d{1,4} words\)?\W*$",
    ),
    re.IGNORECASE,
)
_AUXILIARY = r"(?:is|are|was|were|do|does|did|has|have|had|can|could|will|would|should|may|might|must)"
# Signs that a few words are a sentence: a verb that is not the last word, or a pronoun for a subject.
_VERB = re.compile(rf"\b(?:{_AUXILIARY}|[a-z]{{2,}}ed)\b(?!\W*$)|['’](?:re|m|ve|ll)\b|^(?i:it|he|she|they|i|we)\b")
_LONGEST_FRAGMENT = 6
# Besides names: "Ann from the customer support team"
_IN_A_SIGNATURE = lexicon.NAME_PARTICLES | word_set(
    "the your from at and team staff desk department customer support service services care help assistant agent"
)
_BEFORE_NO_VERB = (
    lexicon.DETERMINERS | lexicon.PREPOSITIONS | lexicon.CONJUNCTIONS | lexicon.RELATIVES | lexicon.NUMBERS
)
_BEFORE_AN_OBJECT = lexicon.DETERMINERS | lexicon.NUMBERS
# "The answer is ", and before a name or a figure "It was probably 1988"
_BEFORE_BARE_ANSWER = re.compile(
    r"(?:the|my) (?:correct |final |short )?answer (?:is|would be):? "
    r"|(?:(?:it|that)(?: is| was| would be|['’]s) |(?:probably|maybe|perhaps),? ){1,2}"
    r"(?=(?:in |on |at |about |around )?(?-i:[A-Z\d$£€]))",
    re.IGNORECASE,
)
# "Yes.", "No, it isn't."
_YES_OR_NO = re.compile(
    r"(?:(?P<yes>yes|yeah|yep|true|correct)|no|nope|false)"
    rf"(?:,? (?:it|he|she|they|there) {_AUXILIARY}(?:n['’]t| not)?)?\W*",
    re.IGNORECASE,
)
# A name, or else one word: "the Duke of York", "your plan"
_SUBJECT = r"(?:(?:the|an?|this|that|my|our|your) )?(?-i:[A-Z][\w'’.-]*(?: (?:of )?[A-Z][\w'’.-]*)*|\S+)"
# "Did the mill close"
_POLAR_QUESTION = re.compile(rf"(?P<auxiliary>{_AUXILIARY}) (?P<subject>{_SUBJECT}) (?P<rest>.+)", re.IGNORECASE)
_REQUEST = re.compile(r"(?:can|could|would|will) you\b", re.IGNORECASE)
# "In which year did the mill close"
_OPEN_QUESTION = re.compile(
    r"(?:(?P<preposition>in|on|at|to|for|from|by|with|of) )?"
    r"(?P<word>who|whom|what|which|when|where|how many|how much|how \w+) "
    rf"(?P<noun>(?:(?!{_AUXILIARY}\b)[\w-]+ ){{0,3}}?)(?P<inverted>{_AUXILIARY} .+)",
    re.IGNORECASE,
)
# The start of a question that asks for its own subject: "Who built it"
_SUBJECT_QUESTION = re.compile(r"(?:who|what)(?= \w+(?:ed|s)\b)|who\b|which \w+|how many", re.IGNORECASE)
_STARTS_WITH_PREPOSITION = re.compile(r"(?:in|on|at|near|since|during|after|before|around|about|from)\b", re.IGNORECASE)
_LEANS = re.compile(r"\W{0,3}(?:he|she|it|they|his|her|its|their|this|these|that|those|both|such)\b", re.IGNORECASE)
_NEGATIONS = word_set("no not never none nor neither without cannot lack lacks lacking unavailable")
_DEGREES = {
    word: Degree(is_more, is_extreme)
    for is_more, is_extreme, words in (
        (
            True,
            False,
            "more higher larger bigger greater longer later heavier taller busier pricier dearer above after",
        ),
        (False, False, "less fewer lower smaller shorter earlier lighter cheaper quicker faster below before"),
        (True, True, "most highest largest biggest greatest longest latest last heaviest tallest busiest priciest top"),
        (False, True, "least fewest lowest smallest shortest earliest first lightest cheapest quickest fastest"),
    )
    for word in words.split()
}
_LOW = word_set("affordable economical compact")
_ENDS_NEGATION = word_set("but however although though while yet it they only")


class EnglishClaimRules(ClaimRules):
    def asides(self, sentence: str) -> list[Piece]:
        if self.is_yes_or_no(sentence):
            return []
        found = find_pieces(_ATTRIBUTION, sentence)
        attributions = {piece.start: piece.end for piece in found}
        position = 0
        while True:
            if position in attributions:
                position = attributions[position] + sentence.startswith(" ", attributions[position])
            elif (opening := _OPENING.match(sentence, position)) and opening.end() < len(sentence):
                found.append(Piece.of(opening))
                position = opening.end()
            else:
                return found

    def passage_mentions(self, sentence: str) -> list[Piece]:
        return find_pieces(_PASSAGE_MENTION, sentence)

    def references(self, sentence: str) -> list[Piece]:
        return find_pieces(_REFERENCE, sentence)

    def is_small_talk(self, sentence: str) -> bool:
        return bool(_PLEASANTRY.fullmatch(sentence) or _TALK.match(sentence))

    def is_yes_or_no(self, text: str) -> bool:
        return bool(_YES_OR_NO.fullmatch(text))

    def is_fragment(self, text: str) -> bool:
        return self.is_yes_or_no(text) or (len(text.split()) <= _LONGEST_FRAGMENT and not _VERB.search(text))

    def is_bare_answer(self, text: str, question: str) -> bool:
        return self.is_fragment(text) and not _has_common_verb(text, question)

    def may_be_signature(self, line: str) -> bool:
        uncapitalised = {word for word in re.findall(r"\w+", line) if word.islower()}
        return super().may_be_signature(line) and uncapitalised <= _IN_A_SIGNATURE

    def bare_answer_start(self, text: str) -> int:
        opening = _BEFORE_BARE_ANSWER.match(text)
        return opening.end() if opening else 0

    def frame_answer(self, question: str, answer: str) -> Frame:
        asked = question.rstrip("?. ")
        is_yes = _polar_reply(asked, answer)
        if is_yes is not None and (polar := _POLAR_QUESTION.fullmatch(asked)):
            return Frame(f"{_uninverted(polar, negated=not is_yes)}.", "", keeps_answer=False)
        if opened := _OPEN_QUESTION.fullmatch(asked):
            return _frame_open(opened, answer)
        if asker := _SUBJECT_QUESTION.match(asked):
            return Frame("", f"{asked[asker.end() :]}.")
        return Frame(f"{question} ", ".")

    def leans_on_previous(self, sentence: str) -> bool:
        return bool(_LEANS.match(sentence))

    def denied(self, words: Sequence[str]) -> list[bool]:
        governed, within = [], False
        for word, following in zip(words, [*words[1:], ""], strict=False):
            plain = word.lower()
            if plain in _NEGATIONS or plain.endswith(("n't", "n’t")):
                within = following.lower() not in ("only", "just")
            elif plain in _ENDS_NEGATION:
                within = False
            governed.append(within)
        return governed

    def degrees(self, words: Sequence[str]) -> list[Degree | None]:
        plain = [word.lower() for word in words]
        found = [_DEGREES.get(word) for word in plain]
        # "At least" sets a bound, and "most affordable" is the least.
        for place, (before, after) in enumerate(zip(["", *plain], [*plain[1:], ""], strict=False)):
            if degree := found[place]:
                found[place] = None if before == "at" else degree._replace(is_more=degree.is_more != (after in _LOW))
        return found

    def field(self, key: str, value: str | bool | None) -> str:
        said = value if isinstance(value, str) else {True: "yes", False: "no", None: "unknown"}[value]
        return f"{key[:1].upper()}{key[1:]}: {said}" if key else said

    def extreme(self, is_highest: bool) -> str:
        return "highest" if is_highest else "lowest"


def _polar_reply(question: str, answer: str) -> bool | None:
    """True for a yes and False for a no. To a request, "Sure" only agrees to help."""
    if reply := _YES_OR_NO.fullmatch(answer):
        return bool(reply["yes"])
    assents = re.fullmatch(rf"{_ASSENT}\W*", answer, re.IGNORECASE)
    return True if assents and not _REQUEST.match(question) else None


def _uninverted(question: re.Match[str], *, negated: bool = False) -> str:
    return f"{question['subject']} {question['auxiliary'].lower()}{' not' * negated} {question['rest']}"


def _frame_open(question: re.Match[str], answer: str) -> Frame:
    """ "When did the mill close?" frames "1988" as "the mill did close in 1988"."""
    word, noun = question["word"].lower(), question["noun"].strip()
    auxiliary, _, rest = question["inverted"].partition(" ")
    inverted = _POLAR_QUESTION.fullmatch(question["inverted"])
    asks_subject = word in ("who", "what", "which") and not question["preposition"]
    has_own_subject = auxiliary.lower().startswith("d") or rest.endswith("ed") or not asks_subject
    has_own_subject |= bool(noun) and rest.startswith("the ")
    if not has_own_subject:
        return Frame("", f" {question['inverted']}.")
    if auxiliary.lower() in ("is", "are", "was", "were") and not re.search(r"(?:ed|born|built|made|held)\b", rest):
        stated, noun = f"{rest} {auxiliary.lower()}", noun if word == "how many" else ""
    else:
        stated = _uninverted(inverted) if inverted else f"{rest} {auxiliary.lower()}"
    place_or_time = word in ("when", "where") or noun in ("year", "month", "city", "country")
    preposition = question["preposition"] or ("in" if place_or_time else "")
    preposition = "" if _STARTS_WITH_PREPOSITION.match(answer) else preposition.lower()
    counted = f" {noun}" if word == "how many" and noun and noun not in answer else ""
    return Frame(f"{stated} {preposition}".rstrip() + " ", f"{counted}.")


def _has_common_verb(reply: str, question: str) -> bool:
    """True for "Shipping costs 5 euros", and false for "Shipping costs and taxes" or "A house built in 1820"."""
    words, asked = reply.split(), set(re.findall(r"\w+", question.lower()))
    for before, word, after in zip(words, words[1:], words[2:], strict=False):
        if before.lower() in _BEFORE_NO_VERB or not before[-1].isalpha():
            continue
        verb = lexicon.THIRD_PERSON.get(word, word)
        if verb in lexicon.SIMPLE_PAST or (verb in lexicon.VERBS and verb not in lexicon.ALSO_NOUNS):
            return True
        has_object = after in _BEFORE_AN_OBJECT or any(map(str.isdigit, after))
        is_asked = not asked.isdisjoint((word, verb)) and after in lexicon.PREPOSITIONS - {"of"}
        if (verb in lexicon.ALSO_NOUNS or verb in lexicon.PAST_OR_PARTICIPLE) and (has_object or is_asked):
            return True
    return False
