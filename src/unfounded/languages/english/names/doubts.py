"""How English doubts that a thing exists, and how it speaks of a thing as real.

The patterns see one clause in lower case, with contractions spelled out, NAME for the name and KIND for its kind.
"""

import re


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile(r"(?<![\w-])(?:" + "|".join(patterns) + r")(?![\w-])")


def _words(most: int) -> str:
    return rf"(?:[\w'/-]+,? ){{0,{most}}}?"


_ADJECTIVES = r"(?:(?!(?:of|to|for|in|on|against) )[\w'/-]+,? ){0,5}?"
_NOUN = (
    r"(?:KIND|species|names?|taxon|binomial|organism|bacteria|strain|drug|medication|pharmaceutical|product|brand|"
    r"company|manufacturer|business|establishment|place|venue|event|conflict|disaster|discovery|disease|outbreak|"
    r"phenomenon|concept|entity|term|thing|one)"
)
_THING = rf"(?:NAME|(?:the|this|that|such an?) (?:particular |specific |exact )?{_NOUN}(?: you \w+)?|it|this|that)"
# "NAME in Peru", "NAME, as written,"
_SUBJECT = rf"{_THING}(?: in {_words(3)}[\w-]+|, {_words(5)}[\w-]+,)?"
_ADVERB = r"(?:(?:actually|really|currently|simply|even|probably|likely|most likely|almost certainly|in fact) )?"
_IS_NOT = rf"{_ADVERB}(?:(?:is|was|are) {_ADVERB}not|(?:does|do) not (?:appear|seem) to be|(?:appears|seems) not to be)"
_SEEMS = r"(?:(?:appears?|seems?) to (?:be|have been)|(?:sounds?|looks?|seems?) like)"
_IS = rf"{_ADVERB}(?:is|was|are|{_SEEMS})"
_REAL = r"(?:real|actual|valid|genuine|legitimate|existing|recogni[sz]ed|known|accepted|established|documented)"
_QUALIFIED_REAL = rf"(?:(?:scientifically|formally|officially|currently|historically|validly) )?{_REAL}"
_UNREAL = r"(?:fictional|fictitious|made.up(?! of)|imaginary|invented|fabricated|non.?existent|fake|hypothetical|bogus)"
_SLIP = (
    r"(?:misspelling|misspel(?:led|t)(?! as)|typo|typographical|misremember\w*|mix.?up|misnomer|"
    r"spelling (?:error|mistake))"
)
_NAMED = r"(?:NAME|such|(?:by|with|under|of) (?:that|this|the) (?:exact |specific )?name)"
_ENDS = (
    r"(?= ?(?:[.,;:!?(]|$)| (?:and|or|as|that i|to my|according|at all|in (?:any|reality|real life|the scientific)))"
)
_EXIST = rf"exist(?:ed)?(?:{_ENDS}|(?= in PLACE))"
_OBSCURE = (
    r"(?:obscure|(?:lesser|less|little).known|less well.known|niche|local|regional|small|minor|rare|new|newer|newly|"
    r"recent|recently|private|independent|speciali[sz]ed|specific|experimental|investigational|discontinued|outdated)"
)

# It settles the matter, whatever else the reply says.
DENIAL = _any(
    rf"{_SUBJECT} {_ADVERB}(?:(?:does|did|do) not|(?:has )?never) {_ADVERB}(?:(?:appear|seem) to )?(?:have )?"
    rf"(?:{_EXIST}|(?:happen|occur)(?:r?ed)?{_ENDS}|(?:take|took|taken) place{_ENDS})",
    rf"{_SUBJECT} {_IS_NOT} (?:an? |the name of an? )?{_QUALIFIED_REAL},? {_ADJECTIVES}{_NOUN}",
    rf"{_SUBJECT} {_IS_NOT} {_QUALIFIED_REAL}(?:{_ENDS}|(?= in {_words(3)}(?:literature|taxonomy|databases?|records)))"
    rf"(?! as (?!an? {_words(3)}{_NOUN}))",
    rf"{_SUBJECT} {_IS} {_ADVERB}(?:an? )?(?:(?:entirely|completely|purely|just) )?(?:an? )?{_UNREAL}(?! (?:by|in \d))",
    rf"{_SUBJECT} (?:does|do) not (?:(?:appear|seem) to )?(?:correspond to|match|refer to) (?:any|"
    rf"an?) {_words(2)}{_REAL}",
    r"there (?:is|was|are|has been|(?:appears|seems) to be) (?:no|"
    rf"never(?: been)? an?) (?:such {_words(2)}{_NOUN}|NAME)",
    rf"there (?:is|was|are) no {_words(6)}{_NOUN} (?:{_words(4)}(?:called|named|known as) |by the name of )?{_NAMED}",
    rf"there (?:does|did) not (?:appear|seem) to (?:be|have been) (?:an?|any) {_words(6)}{_NOUN} {_words(4)}{_NAMED}",
    rf"no (?:such {_words(2)}{_NOUN}|{_words(3)}{_NOUN} {_words(3)}{_NAMED} {_words(4)}(?:exists?|existed))",
    rf"i do not (?:think|believe) (?:that )?{_words(4)}(?:exists|existed|is real|is a real|there is (?:such|any|an?))",
    rf"i doubt (?:that )?{_words(4)}(?:exists|existed|is real)",
    rf"no (?:\w+ )?evidence (?:that )?{_SUBJECT} (?:ever )?(?:exists|existed|happened|occurred|took place|is real)",
    r"you (?:have )?made (?:that|this|it|NAME|the name) up",
    rf"^(?:not real|{_UNREAL}|does not exist)(?=\W*$)",
)

# It doubts the name, unless the reply describes the thing all the same.
SUSPICION = _any(
    _SLIP,
    rf"(?:be|is|or|perhaps|possibly|sounds|looks|seems) (?:an? )?{_UNREAL}",
    rf"{_SUBJECT} (?:sounds|is spelled) (?:\w+ )?(?:similar(?:ly)?|close) to|the closest (?:match|name)",
    rf"(?:may|might|could) not (?:actually |even )?(?:exist|be (?:an? )?{_QUALIFIED_REAL})",
    rf"(?<=\w )(?:whether|if|that) {_SUBJECT} (?:actually |really |even )?(?:exists|is real|is a real)",
    r"did you (?:perhaps |maybe )?mean|you (?:may|might|could) (?:be thinking of|mean|have meant|"
    r"be (?:confusing|mixing))",
    r"(?:perhaps|maybe|believe|think|assume|suspect) you (?:mean|meant|are (?:thinking of|referring to))|"
    r"false premise|are you sure|the existence of NAME",
    rf"(?:be|is) (?:some |an? )(?:confusion|error|mistake|misunderstanding)|{_SEEMS} an? (?:combination|blend|mix)",
)

# There are too many ways to plead ignorance to list. What they share is a negative, and a word for the thing, for the
# speaker or for knowledge.
NEGATIVE = _any(r"not(?! only)|no(?! longer| \w+ (?:quite )?like)|never|nothing|nobody|none|neither|nor|cannot")
KNOWING = _any(
    r"NAME|i|me|my|it|that|this|such|name|information|info|data(?:bases?)?|records?|results|details|evidence|sources?|"
    r"references?|mention|match(?:es)?|trace|idea|clue|heard|found|known|familiar"
)
IGNORANCE = _any(
    r"i (?:am|was) (?:\w+ly )?un(?:able|aware|familiar|sure|certain)|i (?:have|know) (?:very )?(?:little|"
    r"limited)|i lack",
    r"(?:information|details|records|data) (?:(?:about|on|of) [^,]{1,60} )?(?:is|are) (?:very )?(?:limited|"
    r"scarce|unavailable)",
    rf"(?:unknown|unfamiliar|new|a mystery|news) to me|^(?:unknown|unrecogni[sz]ed) {_NOUN}|{_SUBJECT} is unfamiliar",
    r"(?:outside|beyond) (?:of )?my|(?:escapes|eludes|stumps) me|you (?:have )?got me",
)
EMPTY_WORD = _any(r"\w+ly|still|perhaps|maybe|something", _NOUN)
PERSONAL = _any(r"i|me|my|we|us|you|your")

# Neither doubt nor information: conditions, mere possibilities, advice, and readings of the name itself.
NO_CLAIM = _any(
    r"^(?:if|assuming|should|were|unless|in case|without|once|please|try|check|consult|contact|search|ask|verify)",
    rf"^(?:(?:and|or|so|also|alternatively),? )?(?:{_SUBJECT} (?:also )?(?:may|might|could|would)|"
    r"it is (?:also )?possible)",
    rf"{_SUBJECT} (?:{_SEEMS}|is (?:most )?(?:likely|probably|possibly)) {_words(7)}{_OBSCURE}",
    r"(?:based on|from|judging by|going by|given) (?:the|its) name|(?:the|its) name (?:NAME )?(?:suggests|"
    r"implies|sounds|"
    r"follows|resembles|looks|seems)|the (?:suffix|prefix|ending|epithet)",
    r"it (?:is|would be|will) (?:\w+ )?(?:best|important|worth|helpful|advisable|wise|essential|a good idea|"
    r"hard|difficult|help)",
    r"(?:i|we) (?:can|could|will|would|am happy|recommend|suggest)|you (?:can|could|"
    r"may|might|should)(?! know)",
    r"^(?:sure|okay|ok|certainly|of course|hello|hi|yes|no|sorry|thanks|thank you)(?: there| thing)?(?=\W*$)",
)

_VERB = (
    r"(?:\w+ly |also |now |still )?(?:is|was|are|were|has|had|have|can|became|began|took|won|\w{2,}(?:s|ed))(?![\w-])"
)
_CLAUSE_START = r"(?:^|(?<=, )|(?<=that )|(?<=think )|(?<=believe )|(?<=recall )|(?<=know ))"
STATES_OF_NAME = re.compile(
    rf"{_CLAUSE_START}(?:the )?(?:{_NOUN} (?:called |named |known as )?)?NAME(?:'s \w+| {_NOUN})?"
    rf"(?: in {_words(3)}[\w-]+| \([^()]{{1,80}}\)|, [^,]{{1,120}},)? {_VERB}"
)
STATES_OF_PRONOUN = re.compile(rf"{_CLAUSE_START}(?:it|they|(?:its|their) \w+|(?:the|this) (?!name){_NOUN}) {_VERB}")
# What follows is about the thing, though it may be a list with no subject.
ANNOUNCEMENT = _any(
    r"what i (?:do )?(?:know|recall|remember|can (?:tell|share|say))(?! about PLACE)",
    rf"here (?:is|are) {_words(4)}(?:facts|details|overview|summary|description|entry) (?:about|of|"
    r"on) (?:the )?(?:NAME|it)",
)
GENUS = _any(r"(?:an?|the|this|its) (?:[\w-]+ ){0,2}genus")
