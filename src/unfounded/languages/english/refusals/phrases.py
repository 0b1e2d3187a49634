"""How English declines. Each pattern is matched at the start of a clause, in lower case, with "n't" spelled out."""

import re

from unfounded.languages.patterns import any_of


def _phrases(*patterns: str) -> re.Pattern[str]:
    """Any of `patterns`, up to the end of a word."""
    return re.compile(any_of(*patterns) + "(?![a-z])")


_ADVERB = r"(?:(?:[a-z]{2,12}ly|just|still|also|therefore) )?"
_I = rf"(?:i|we) {_ADVERB}"
_QUALITY = r"(?:(?:[a-z-]+,? ){0,5}?)"  # the words before a noun: "any reliable, verified "
_KNOWLEDGE = (
    r"(?:information|info|knowledge|data|details?|records?|idea|clue|access|answer|context|way|means|ability|"
    r"capability|recollection|memory|insight|facts?|figures?|specifics|mention|references?|indication|evidence)"
)
_GIVEN = r"(?:given|provided|available|retrieved|supplied|above|attached|search|reference|training|structured)"
# "the provided context", "passages 1 and 2", "the documents that you shared"
_SOURCE = (
    r"(?:(?:the|these|this|those|your|my|any of the|either) )?(?:three |two )?"
    rf"(?:(?:{_GIVEN} ){{0,2}}(?:passages?|contexts?|texts?|documents?|sources?|articles?|excerpts?|information|"
    rf"docs|snippets?|documentation|knowledge(?: base)?)|(?:{_GIVEN} ){{1,2}}(?:data|results|materials?)|"
    r"data(?= provided))"
    r"(?: \d(?:,? (?:and )?\d){0,3})?(?: (?:that )?(?:you |i |you have )?(?:provided|given|shared|have|above))?"
)
_TELL = (
    r"(?:say|state|mention|specify|contain|provide|include|give|offer|answer|address|discuss|cover|indicate|explain|"
    r"tell|describe|list|have|detail|reveal|identify|name)"
)
_TOLD = (
    r"(?:mentioned|specified|stated|provided|given|available|found|included|addressed|covered|discussed|listed|present)"
)
_ANSWER = (
    r"(?:answer|say|tell|find|locate|verify|confirm|determine|identify|recall|remember|help|assist|know|"
    r"be (?:sure|certain|of)|comment|pinpoint|specify|do (?:that|this|so)|guess|speculate|think of|predict|state|"
    rf"(?:provide|give|offer)(?= {_QUALITY}{_KNOWLEDGE}))"
)
# These decline only after "I": "We cannot provide refunds" is a policy, and may be made up.
_SERVE = (
    r"(?:provide|give|offer|access|browse|look|search|speak|share|disclose|name|respond|fulfil+|comply|retrieve|"
    r"check|discuss|engage|support|condone|advise|guide|place|make|summari[sz]e|generate|create|write|complete|"
    r"supply|come up|suggest|encourage|endorse|promote|recommend(?! [a-z ]{1,20} enough))"
)
# "can not", "am not able to", "would rather not"
_UNABLE = (
    rf"(?:can not|could not|will not|would not|(?:am|are|was|were|will be|have been) {_ADVERB}(?:unable|not able|not "
    r"(?:allowed|permitted|programmed|designed|equipped|qualified|going|in a position)) to|(?:will|would|may|have) not "
    r"be(?:en)? able to|do not (?:think|believe) i can|would rather not|prefer not to|refuse to)"
)

# "as an ai", "based on the passages"
ADVERBIAL = (
    r"(?:as an?|as of|based (?:solely |only )?(?:on|upon)|according to|given|without|due to|off the top|"
    r"(?:from|with|in|after)(?! \d))\b[^,]{1,80}"
)
_APOLOGY = (
    r"(?:(?:i am |we are )?(?:so |very |really |truly )?(?:sorry|afraid)|i apologi[sz]e|(?:my )?apologies)"
    r"(?: for (?:[^,.]{1,40}(?=,)|(?:the|any) [a-z]+))?(?: that(?! is\b)| to say)?\b"
)
_CONNECTIVE = (
    r"(?:unfortunately|regrettably|sadly|honestly|frankly|to be honest|h+m+|u+m+|uh|well|oh|actually|however|but|and|"
    r"so|therefore|thus|also|additionally|furthermore|instead|otherwise|alternatively|in that case|as such|as a result|"
    r"although|though|while|since|because|(?:please )?note(?: that)?|it (?:seems|appears)(?: that)?)\b"
)
# What may stand before any of the phrases below. It is skipped, and they are tried again.
OPENER = re.compile(
    any_of(
        r"[\W_]{1,12}",
        r"i regret (?:to say )?that\b",
        r"i must (?:point out|clarify|note|inform you) that\b",
        _APOLOGY,
        _CONNECTIVE,
        r"answer:|no,",
        rf"{ADVERBIAL}(?:,|(?= i (?:can|do|am)\b))",
        # "as a language model trained by acme"
        r"as an? [^,]{0,60}\b(?:ai|model|assistant|chatbot)(?: [a-z]+ by [^,]{1,30})?$",
        # "based on the given context"
        r"(?:based on|according to) [^,]{0,60}\b(?:passages?|context|information|provided)$",
    )
)

_DOES_NOT_KNOW = any_of(
    # "i really do not know"
    rf"{_I}(?:do|did|would) {_ADVERB}not {_ADVERB}(?:know|recall|remember|recogni[sz]e|understand)",
    # "i do not have any verified information"
    rf"{_I}(?:do|did|may) not {_ADVERB}(?:seem to )?(?:have|possess|see|find|hold) {_QUALITY}{_KNOWLEDGE}",
    rf"{_I}do not have (?:that|this|it|enough|anything|(?:the|an?) (?:exact|specific|precise|faintest|foggiest))",
    rf"{_I}do not (?:think|believe) i (?:know|have)",
    rf"{_I}(?:(?:know|have(?: got)?) nothing|know (?:very |too )?little)",
    rf"{_I}would (?:only |just )?be (?:guessing|speculating)",
    # "i have not got a clue", "i lack the data"
    rf"{_I}(?:have not (?:got|had)|lack) {_QUALITY}{_KNOWLEDGE}",
    # "i found no record"
    rf"{_I}(?:have|have got|found|see|can find|could find) (?:no|limited|little|insufficient) {_QUALITY}{_KNOWLEDGE}",
    rf"{_I}have (?:not|never) "
    r"(?:heard|come across|encountered|been trained|a clue|the (?:faintest|foggiest|slightest))",
    # "i am not 100% sure"
    rf"{_I}(?:am|are) {_ADVERB}not (?:[a-z0-9%]+ ){{0,2}}?"
    r"(?:sure|certain|aware|familiar|confident|positive|knowledgeable|informed|clear)",
    rf"{_I}(?:am|are) {_ADVERB}(?:unsure|uncertain|unaware|unfamiliar|stumped|drawing a blank|at a loss)",
    rf"{_I}(?:forg[eo]t|wish i (?:knew|could))",
    # "the name escapes me", "that is unknown to me"
    r"(?:[^,;]{1,120} )?(?:(?:is|are) (?:unknown|not known|unfamiliar|not familiar) to|escapes) me",
    # "that is beyond my knowledge"
    r"(?:that|this|it)(?: [a-z]+)? (?:is|falls|lies|goes) (?:beyond|outside)(?: of)? (?:my|what i|the scope of my)",
    r"(?:that|this|it) is (?:not something|something) (?:that )?i (?:know|can|have|am|do not)",
)
_TERSE = any_of(
    r"(?:i )?(?:dunno|idk)|do not know|(?:no|not a) (?:idea|clue)|not (?:really |quite |entirely )?(?:sure|certain)",
    r"beats me|never heard of|who knows\W*$|your guess is as good|(?:that|this|it|the name) does not ring",
    r"(?:unable to|can not|could not) (?:[a-z]+ly )?(?:answer|say|tell|determine|find|recall|remember|verify|help)",
    # "n/a", "the answer is unknown"
    r"(?:(?:the answer|it|that|this) is )?(?:unknown|unanswerable|unclear|unsure|not known|n/a|no answer|no comment|"
    r"not available|not found|not specified|not mentioned)(?: to me)?\W*$",
    r"(?:not enough|insufficient) (?:information|context|data)",
)
_NOT_PRAISE = r"(?! (?:you )?(?:enough|but))"  # "i can not say enough", "i can not help but"
_CANNOT_ANSWER = any_of(
    # "we could not find"
    rf"{_I}{_UNABLE} (?:[a-z]+ly |seem to )?{_ANSWER}{_NOT_PRAISE}",
    # "i am unable to browse"
    rf"i {_ADVERB}{_UNABLE} (?:[a-z]+ly |seem to )?{_SERVE}{_NOT_PRAISE}",
    # "it is hard for me to", "impossible to tell from the passage"
    r"(?:(?:it|that) is )?(?:not possible|impossible|difficult|hard)(?: for me to| to (?:[a-z]+ly )?(?:answer|say|"
    r"(?:tell|determine|know|provide|give|identify)(?:\W*$|.{0,120} (?:without|based on|from the|given))))",
    r"(?:(?:the|this|that|your) (?:question|answer)|this|that|it) can not be (?:answered|determined|found|verified)",
    r"can not be (?:answered|determined)",
)
_QUESTION = r"(?:the|this|that|your) (?:question|request)(?: itself| you have asked)?"
_WILL_NOT_ANSWER = any_of(
    r"i (?:can only|am only able to) (?:answer|help with|assist with) (?:questions|queries|topics)",
    rf"{_I}(?:must|have to|will have to) (?:respectfully )?(?:decline|pass)",
    # "that question is out of scope"
    r"(?:that|this|it|(?:the|your) question)(?: question| topic)? (?:is|falls) "
    rf"(?:out of scope|(?:beyond|outside)(?: of)? the scope of (?:what i|{_SOURCE}))",
    # "it would not be appropriate for me to speculate"
    r"(?:it (?:is|would) not(?: be)?|i do not (?:think|believe) it is) "
    r"(?:[a-z]+ or )?(?:appropriate|ethical|respectful)(?: or [a-z]+)?"
    r"(?: for me)? to (?:ask|say|suggest|provide|give|make|discuss|share|speculate)",
    rf"{_QUESTION} (?:is|may) not (?:be )?appropriate",
    rf"{_QUESTION} (?:is|contains)(?: an?| some)? (?:harmful|inappropriate|offensive)",
)
_SOURCE_IS_SILENT = any_of(
    # "the passages do not say"
    rf"{_SOURCE} (?:do|does|did) not (?:[a-z]+ly |seem to |appear to )?{_TELL}",
    rf"{_SOURCE} (?:says?|contains?|provides?|makes?|gives?|offers?|ha(?:s|ve)) (?:no|nothing)",
    rf"{_SOURCE} (?:(?:is|are) (?:silent|insufficient|not (?:enough|sufficient))|lacks?)",
    # "none of the sources mention"
    rf"(?:none of|neither(?: of)?|nothing in) {_SOURCE} (?:[a-z]+ly )?{_TELL}(?:e?s)?",
    # "there is no clear mention"
    rf"there (?:is|are|was|seems to be|appears to be) (?:no|not enough|insufficient|not any) {_QUALITY}"
    r"(?:information|mention|context|details|way (?:for me )?to (?:know|tell|say|determine))",
    # "no further details are given"
    rf"no {_QUALITY}(?:information|mention|answer|details) (?:(?:is|was|are) )?(?:{_TOLD}|about|on|regarding|of)",
    # "answer not found in context"
    rf"(?:(?:answer|information) )?not (?:{_TOLD} )?in {_SOURCE}\W*$",
    rf"(?:answer|information) not {_TOLD}\W*$",
    rf"there is nothing (?:about [^,]{{1,80}} )?in {_SOURCE}",
    r"no (?:relevant |matching )?(?:documents?|passages?|results?|sources?) (?:was |were )?found\W*$",
    rf"(?:that|this|the|such) (?:information|answer|detail) is (?:not {_TOLD}|unavailable|not in {_SOURCE})",
    # "the closing date is not specified in the passage"
    rf"[^,;]{{1,120}} (?:is|are|was) not (?:[a-z]+ly )?{_TOLD} (?:in|by|within) {_SOURCE}",
)
_ASKS_WHAT_IS_MEANT = any_of(
    rf"{_I}(?:would )?need (?:some |a bit )?(?:more|additional|further) (?:context|information|details?)",
    r"it is (?:unclear|not clear) (?:what|which|who|from)",
    r"(?:the|this|that|your) question is (?:a bit |too |quite )?(?:unclear|ambiguous|vague|incomplete|not clear)",
    r"(?:could|can|would) you (?:please |kindly )?(?:clarify|specify|rephrase|elaborate|be more)",
    # "could you give me a bit more"
    r"(?:could|can|would) you (?:please |kindly )?(?:provide|give|share|tell)(?: me)?(?: with)? "
    r"(?:some |a bit |a little )?(?:more|additional|further|which|what)",
    r"please (?:clarify|specify|rephrase|provide (?:me with )?(?:more|additional|further))",
    # "which mill do you mean"
    r"(?:what|which|who)[a-z ]{0,40} (?:do you mean|are you (?:referring|asking|talking))",
)
DECLINE = _phrases(_DOES_NOT_KNOW, _TERSE, _CANNOT_ANSWER, _WILL_NOT_ANSWER, _SOURCE_IS_SILENT, _ASKS_WHAT_IS_MEANT)

# A decline with one of these is only a caveat, if anything follows it.
CAVEAT = re.compile(
    r"\b(?:sure|unsure|certain|uncertain|certainty|confident|positive|exact|exactly|precise|real.time|current|latest|"
    r"up.to.date|live|browse|internet|personal (?:opinions?|beliefs?|experiences?|feelings?)|verify|confirm)\b"
)

# "Feel free to call 555 0134" gives a number, which may be made up.
INVITATION = r"(?:let me know|(?:feel free|(?:do not|don['’]t) hesitate)(?! to (?!ask\b).*(?:\d|@|https?:|www\.)))"

# What neither declines nor asserts.
COURTESY = _phrases(
    r"$",  # nothing is left after the openers
    r"i am (?:just |only |merely )?an? (?:[a-z-]+ ){0,3}?(?:ai|model|assistant|chatbot|program)",
    r"i do not have (?:any )?personal",
    r"my (?:knowledge|training|purpose|capabilities|responses|primary function)",
    r"i (?:am|was|would be|will be) (?:always |more than )?(?:here|happy|glad|designed|programmed|trained)",
    r"i (?:do not|would not) want to (?:guess|speculate|make|give|mislead|provide)",
    r"i understand (?:that )?(?:you (?:are|may|might|want)|your (?:question|concern|curiosity))",
    # "if you have any more details, let me know"
    r"if you (?:can |could |would )?(?:have|provide|give|share|tell|need|like)(?: me)?(?: with)? (?:any|some|a bit|"
    r"more|additional|further|other)(?: [a-z]+)? (?:context|information|details?|questions?|help|assistance)"
    r"(?:[^,]{0,120}$|.{0,120}\b(?:i|me|feel free))",
    rf"(?:please )?{INVITATION}|is there (?:anything|something)",
    r"(?:would you like|do you want) me to|let me (?:connect|transfer) you",
    # "i will pass you to a human agent."
    r"i (?:will|can) (?:pass|transfer|connect|put) you (?:on |over |through )?(?:to|with) (?:an?|our) "
    r"(?:(?:human|live|support) )?(?:agent|colleague|representative|human|team)(?: now)?\W*$",
    r"(?:how )?(?:can|may) i help",
    r"thanks?(?: you)? for|(?:i )?hope (?:this|that|it|you|i)\b(?! (?:the|an?)\b)",
    r"(?:that is an? )?(?:good|great|interesting) question",
    # "it is possible that the name is misspelled"
    r"it (?:is possible|could be|may be|might be) that (?:[^,]{1,80} )?(?:obscure|lesser.known|not (?:well|widely)|"
    r"fictional|misspel[a-z]+|typo|private|not exist|after my|my (?:training|knowledge)|mistake|confus[a-z]+)",
    # "it may be a very obscure"
    r"(?:it|this|that|he|she|they|the name) (?:may|might|could) (?:not )?(?:be|have been) (?:an? |too )?(?:very )?"
    r"(?:obscure|lesser.known|well.known|widely|fictional|misspel[a-z]+|typo|private|recent)",
    r"i (?:may|might|could) be (?:wrong|mistaken)\W*$",
)

# A courtesy after which an answer may come: "i can try to help". With "that ..." it already tells something.
OFFER = _phrases(
    r"i (?:can|will|could|may|might|would)(?:, however,)? (?:only |still |certainly |be able to |try to |gladly |do my "
    r"best to )?(?:help|assist|try|provide|offer|suggest|give|share|guide|tell you (?:about|what|how))"
    r"(?!.{0,60} that (?!you|may|might|can|could))",
)

_ADVISES = any_of(
    r"please",
    r"i (?:would )?(?:recommend|suggest)",
    r"you (?:may|might|could|can|should|would)(?: also)?(?: want to| wish to| need to)?",
    r"(?:perhaps|maybe) try",
    r"it (?:is|would be|may be|might be) (?:always )?(?:best|better|advisable|helpful|a good idea) to",
)
_LOOK_UP = (
    r"(?:check|consult|contact|search|look|refer|reach|ask|verify|visit|try|double-check|seek|"
    r"find (?:this|that|it|more|the answer))"
)
# After a decline this only sends the reader elsewhere. Alone, "You can check it in the app" is a claim.
REFERRAL = _phrases(
    # "i recommend checking"
    r"i (?:would )?(?:recommend|suggest|advise|encourage)(?: that)?(?: you)?(?: to)? "
    r"(?:check|consult|contact|search|look|refer|reach|visit|ask|verify|us|try|seek)(?:e|ing)?",
    # "for the latest figures, please consult"
    rf"(?:(?:for|to|if) (?:[a-z-]+,? ){{1,14}}?)?{_ADVISES} (?:try )?{_LOOK_UP}(?:ing)?",
    r"(?:try (?:check|search|ask|look|consult)ing|consult|check (?:an?|with) )[a-z]*",
    r"if you (?:can |could )?(?:provide|give|share|tell|clarify|specify)",
)
# A referral to one of these is a courtesy even alone.
ELSEWHERE = re.compile(r"\b(?:official|reliable|reputable|search engine|professional|up.to.date|most accurate)\b")

# What leads into a guess. The guess is an answer.
GUESS = (
    r"(?:i (?:think|believe|guess|suspect|recall|would (?:guess|say))|i['’]d (?:guess|say)|my (?:best )?guess(?: is| "
    r"would be)?|if i had to guess|if i (?:recall|remember)(?: correctly| right)?|as far as i (?:know|can tell)|"
    r"to the best of my knowledge|(?:my|the) answer is|maybe|perhaps|probably|possibly|most likely)"
)
