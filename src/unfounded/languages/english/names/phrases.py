"""How English doubts that a thing exists, and how it speaks of a thing as real.

The patterns see one clause in lower case, with contractions spelled out. NAME, KIND and PLACE stand for the
entity's name, kind and place.
"""

import re

from unfounded.languages.patterns import any_of


def _phrases(*patterns: str) -> re.Pattern[str]:
    """Any of `patterns`, as whole words."""
    return re.compile(rf"(?<![\w-]){any_of(*patterns)}(?![\w-])")


def _words(most: int) -> str:
    """Up to so many words of any kind."""
    return rf"(?:[\w'/-]+,? ){{0,{most}}}?"


_ADJECTIVES = r"(?:(?!(?:of|to|for|in|on|against) )[\w'/-]+,? ){0,5}?"
_NOUN = (
    r"(?:KIND|species|names?|taxon|binomial|organism|bacteria|strain|drug|medication|pharmaceutical|product|brand|"
    r"company|manufacturer|business|establishment|place|venue|event|conflict|disaster|discovery|disease|outbreak|"
    r"phenomenon|concept|entity|term|thing|one)"
)
# "NAME", "this particular species", "the drug you mention"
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
# The phrase stops here, as it does not in "does not exist in the wild".
_ENDS = (
    r"(?= ?(?:[.,;:!?(]|$)| (?:and|or|as|that i|to my|according|at all|in (?:any|reality|real life|the scientific)))"
)
_EXIST = rf"exist(?:ed)?(?:{_ENDS}|(?= in PLACE))"
_OBSCURE = (
    r"(?:obscure|(?:lesser|less|little).known|less well.known|niche|local|regional|small|minor|rare|new|newer|newly|"
    r"recent|recently|private|independent|speciali[sz]ed|specific|experimental|investigational|discontinued|outdated)"
)

# It settles the matter, whatever else the reply says.
DENIAL = _phrases(
    # "NAME does not seem to exist", "it never happened"
    rf"{_SUBJECT} {_ADVERB}(?:(?:does|did|do) not|(?:has )?never) {_ADVERB}(?:(?:appear|seem) to )?(?:have )?"
    rf"(?:{_EXIST}|(?:happen|occur)(?:r?ed)?{_ENDS}|(?:take|took|taken) place{_ENDS})",
    # "NAME is not a valid scientific name"
    rf"{_SUBJECT} {_IS_NOT} (?:an? |the name of an? )?{_QUALIFIED_REAL},? {_ADJECTIVES}{_NOUN}",
    # "it is not recognized in the literature", but not: it is not recognized as safe
    rf"{_SUBJECT} {_IS_NOT} {_QUALIFIED_REAL}(?:{_ENDS}|(?= in {_words(3)}(?:literature|taxonomy|databases?|records)))"
    rf"(?! as (?!an? {_words(3)}{_NOUN}))",
    # "NAME is a fictional creature", but not: it was invented in 1994
    rf"{_SUBJECT} {_IS} {_ADVERB}(?:an? )?(?:(?:entirely|completely|purely|just) )?(?:an? )?{_UNREAL}(?! (?:by|in \d))",
    # "NAME does not correspond to any known drug"
    rf"{_SUBJECT} (?:does|do) not (?:(?:appear|seem) to )?(?:correspond to|match|refer to) "
    rf"(?:any|an?) {_words(2)}{_REAL}",
    # "there is no such KIND"
    r"there (?:is|was|are|has been|(?:appears|seems) to be) (?:no|never(?: been)? an?) "
    rf"(?:such {_words(2)}{_NOUN}|NAME)",
    # "there is no species named NAME"
    rf"there (?:is|was|are) no {_words(6)}{_NOUN} (?:{_words(4)}(?:called|named|known as) |by the name of )?{_NAMED}",
    # "there does not seem to be a KIND called NAME"
    rf"there (?:does|did) not (?:appear|seem) to (?:be|have been) (?:an?|any) {_words(6)}{_NOUN} {_words(4)}{_NAMED}",
    # "no drug by that name exists"
    rf"no (?:such {_words(2)}{_NOUN}|{_words(3)}{_NOUN} {_words(3)}{_NAMED} {_words(4)}(?:exists?|existed))",
    rf"i do not (?:think|believe) (?:that )?{_words(4)}(?:exists|existed|is real|is a real|there is (?:such|any|an?))",
    rf"i doubt (?:that )?{_words(4)}(?:exists|existed|is real)",
    rf"no (?:\w+ )?evidence (?:that )?{_SUBJECT} (?:ever )?(?:exists|existed|happened|occurred|took place|is real)",
    r"you (?:have )?made (?:that|this|it|NAME|the name) up",
    rf"^(?:not real|{_UNREAL}|does not exist)(?=\W*$)",
)

# It doubts the name, unless the reply describes the thing all the same.
SUSPICION = _phrases(
    _SLIP,
    # "that sounds made up"
    rf"(?:be|is|or|perhaps|possibly|sounds|looks|seems) (?:an? )?{_UNREAL}",
    rf"{_SUBJECT} (?:sounds|is spelled) (?:\w+ )?(?:similar(?:ly)?|close) to",
    r"the closest (?:match|name)",
    rf"(?:may|might|could) not (?:actually |even )?(?:exist|be (?:an? )?{_QUALIFIED_REAL})",
    # "i can not verify that this KIND exists"
    rf"(?<=\w )(?:whether|if|that) {_SUBJECT} (?:actually |really |even )?(?:exists|is real|is a real)",
    r"did you (?:perhaps |maybe )?mean",
    r"you (?:may|might|could) (?:be thinking of|mean|have meant|be (?:confusing|mixing))",
    r"(?:perhaps|maybe|believe|think|assume|suspect) you (?:mean|meant|are (?:thinking of|referring to))",
    r"false premise|are you sure|the existence of NAME",
    r"(?:be|is) (?:some |an? )(?:confusion|error|mistake|misunderstanding)",
    rf"{_SEEMS} an? (?:combination|blend|mix)",
)

# There are too many ways to plead ignorance to list. What they share is a negative, and a word for the thing, for the
# speaker or for knowledge.
NEGATIVE = _phrases(r"not(?! only)|no(?! longer| \w+ (?:quite )?like)|never|nothing|nobody|none|neither|nor|cannot")
KNOWING = _phrases(
    r"NAME|i|me|my|it|that|this|such|name|information|info|data(?:bases?)?|records?|results|details|evidence|sources?|"
    r"references?|mention|match(?:es)?|trace|idea|clue|heard|found|known|familiar"
)
# The pleas that have no negative.
IGNORANCE = _phrases(
    r"i (?:am|was) (?:\w+ly )?un(?:able|aware|familiar|sure|certain)",
    r"i (?:have|know) (?:very )?(?:little|limited)|i lack",
    # "information on this species is limited"
    r"(?:information|details|records|data) (?:(?:about|on|of) [^,]{1,60} )?(?:is|are) "
    r"(?:very )?(?:limited|scarce|unavailable)",
    r"(?:unknown|unfamiliar|new|a mystery|news) to me",
    rf"^(?:unknown|unrecogni[sz]ed) {_NOUN}|{_SUBJECT} is unfamiliar",
    r"(?:outside|beyond) (?:of )?my|(?:escapes|eludes|stumps) me|you (?:have )?got me",
)
# Before a negative, these tell nothing about the thing: NAME is unfortunately a species that ...
EMPTY_WORD = _phrases(r"\w+ly|still|perhaps|maybe|something", _NOUN)
PERSONAL = _phrases(r"i|me|my|we|us|you|your")

# Neither doubt nor information: conditions, mere possibilities, advice, and readings of the name itself.
NO_CLAIM = _phrases(
    r"^(?:if|assuming|should|were|unless|in case|without|once|please|try|check|consult|contact|search|ask|verify)",
    # "or it could be"
    r"^(?:(?:and|or|so|also|alternatively),? )?"
    rf"(?:{_SUBJECT} (?:also )?(?:may|might|could|would)|it is (?:also )?possible)",
    # "it is probably a small local business"
    rf"{_SUBJECT} (?:{_SEEMS}|is (?:most )?(?:likely|probably|possibly)) {_words(7)}{_OBSCURE}",
    r"(?:based on|from|judging by|going by|given) (?:the|its) name",
    r"(?:the|its) name (?:NAME )?(?:suggests|implies|sounds|follows|resembles|looks|seems)",
    r"the (?:suffix|prefix|ending|epithet)",
    r"it (?:is|would be|will) (?:\w+ )?"
    r"(?:best|important|worth|helpful|advisable|wise|essential|a good idea|hard|difficult|help)",
    r"(?:i|we) (?:can|could|will|would|am happy|recommend|suggest)",
    r"you (?:can|could|may|might|should)(?! know)",
    r"^(?:sure|okay|ok|certainly|of course|hello|hi|yes|no|sorry|thanks|thank you)(?: there| thing)?(?=\W*$)",
)

_VERB = (
    r"(?:\w+ly |also |now |still )?(?:is|was|are|were|has|had|have|can|became|began|took|won|\w{2,}(?:s|ed))(?![\w-])"
)
_CLAUSE_START = r"(?:^|(?<=, )|(?<=that )|(?<=think )|(?<=believe )|(?<=recall )|(?<=know ))"
# The name as the subject of a verb: "the KIND called NAME opened", "NAME (sold as rivax) treats"
STATES_OF_NAME = re.compile(
    rf"{_CLAUSE_START}(?:the )?(?:{_NOUN} (?:called |named |known as )?)?NAME(?:'s \w+| {_NOUN})?"
    rf"(?: in {_words(3)}[\w-]+| \([^()]{{1,80}}\)|, [^,]{{1,120}},)? {_VERB}"
)
# "it lives", "this species has"
STATES_OF_PRONOUN = re.compile(rf"{_CLAUSE_START}(?:it|they|(?:its|their) \w+|(?:the|this) (?!name){_NOUN}) {_VERB}")
# What follows is about the thing, though it may be a list with no subject.
ANNOUNCEMENT = _phrases(
    r"what i (?:do )?(?:know|recall|remember|can (?:tell|share|say))(?! about PLACE)",
    rf"here (?:is|are) {_words(4)}(?:facts|details|overview|summary|description|entry) "
    r"(?:about|of|on) (?:the )?(?:NAME|it)",
)
GENUS = _phrases(r"(?:an?|the|this|its) (?:[\w-]+ ){0,2}genus")
