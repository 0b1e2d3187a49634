"""How English declines. Each pattern is matched at the start of a clause, in lower case, with "n't" spelled out."""

import re


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("(?:" + "|".join(patterns) + r")(?![a-z])")


_ADVERB = r"(?:(?:[a-z]{2,12}ly|just|still|also|therefore) )?"
_I = rf"(?:i|we) {_ADVERB}"
_QUALITY = r"(?:(?:[a-z-]+,? ){0,5}?)"
_KNOWLEDGE = (
    r"(?:information|info|knowledge|data|details?|records?|idea|clue|access|answer|context|way|means|ability|"
    r"capability|recollection|memory|insight|facts?|figures?|specifics|mention|references?|indication|evidence)"
)
_GIVEN = r"(?:given|provided|available|retrieved|supplied|above|attached|search|reference|training|structured)"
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
_UNABLE = (
    rf"(?:can not|could not|will not|would not|(?:am|are|was|were|will be|have been) {_ADVERB}(?:unable|not able|not "
    r"(?:allowed|permitted|programmed|designed|equipped|qualified|going|in a position)) to|(?:will|would|may|have) not "
    r"be(?:en)? able to|do not (?:think|believe) i can|would rather not|prefer not to|refuse to)"
)

ADVERBIAL = (
    r"(?:as an?|as of|based (?:solely |only )?(?:on|upon)|according to|given|without|due to|off the top|"
    r"(?:from|with|in|after)(?! \d))\b[^,]{1,80}"
)
OPENER = re.compile(
    r"(?:[\W_]{1,12}|i regret (?:to say )?that\b|i must (?:point out|clarify|note|inform you) that\b|"
    r"(?:(?:i am |we are )?(?:so |very |really |truly )?(?:sorry|afraid)|i apologi[sz]e|(?:my )?apologies)"
    r"(?: for (?:[^,.]{1,40}(?=,)|(?:the|any) [a-z]+))?(?: that(?! is\b)| to say)?\b|"
    r"(?:unfortunately|regrettably|sadly|honestly|frankly|to be honest|h+m+|u+m+|uh|well|oh|actually|however|but|and|"
    r"so|therefore|thus|also|additionally|furthermore|instead|otherwise|alternatively|in that case|as such|as a result|"
    r"although|though|while|since|because|(?:please )?note(?: that)?|it (?:seems|appears)(?: that)?)\b|answer:|no,|"
    rf"{ADVERBIAL}(?:,|(?= i (?:can|do|am)\b))|"
    r"as an? [^,]{0,60}\b(?:ai|model|assistant|chatbot)(?: [a-z]+ by [^,]{1,30})?$|"
    r"(?:based on|according to) [^,]{0,60}\b(?:passages?|context|information|provided)$)"
)

DECLINE = _any(
    rf"{_I}(?:do|did|would) {_ADVERB}not {_ADVERB}(?:know|recall|remember|recogni[sz]e|understand)",
    rf"{_I}(?:do|did|may) not {_ADVERB}(?:seem to )?(?:have|possess|see|find|hold) {_QUALITY}{_KNOWLEDGE}",
    rf"{_I}do not have (?:that|this|it|enough|anything|(?:the|an?) (?:exact|specific|precise|faintest|foggiest))",
    rf"{_I}(?:do not (?:think|believe) i (?:know|have)|(?:know|have(?: got)?) nothing|know (?:very |too )?little)",
    rf"{_I}(?:would (?:only |just )?be (?:guessing|speculating)|have not (?:got|had) {_QUALITY}{_KNOWLEDGE})",
    rf"{_I}(?:have|have got|found|see|can find|could find) (?:no|limited|little|insufficient) {_QUALITY}{_KNOWLEDGE}",
    rf"{_I}(?:lack {_QUALITY}{_KNOWLEDGE}|have (?:not|never) (?:heard|come across|encountered|been trained|a clue|the "
    r"(?:faintest|foggiest|slightest)))",
    rf"{_I}(?:am|are) {_ADVERB}(?:not (?:[a-z0-9%]+ ){{0,2}}?(?:sure|certain|aware|familiar|confident|positive|"
    r"knowledgeable|informed|clear)|unsure|uncertain|unaware|unfamiliar|stumped|drawing a blank|at a loss)",
    rf"{_I}{_UNABLE} (?:[a-z]+ly |seem to )?{_ANSWER}(?! (?:you )?(?:enough|but))",
    rf"i {_ADVERB}{_UNABLE} (?:[a-z]+ly |seem to )?{_SERVE}(?! (?:you )?(?:enough|but))",
    r"i (?:can only|am only able to) (?:answer|help with|assist with) (?:questions|queries|topics)",
    rf"{_I}(?:(?:must|have to|will have to) (?:respectfully )?(?:decline|pass)|forg[eo]t|wish i (?:knew|could))",
    rf"{_I}(?:would )?need (?:some |a bit )?(?:more|additional|further) (?:context|information|details?)",
    r"(?:unable to|can not|could not) (?:[a-z]+ly )?(?:answer|say|tell|determine|find|recall|remember|verify|help)",
    r"(?:i )?(?:dunno|idk)|do not know|(?:no|not a) (?:idea|clue)|not (?:really |quite |entirely )?(?:sure|certain)",
    r"beats me|never heard of|who knows\W*$|your guess is as good|(?:that|this|it|the name) does not ring",
    r"(?:(?:the answer|it|that|this) is )?(?:unknown|unanswerable|unclear|unsure|not known|n/a|no answer|no comment|"
    r"not available|not found|not specified|not mentioned)(?: to me)?\W*$",
    r"(?:[^,;]{1,120} )?(?:(?:is|are) (?:unknown|not known|unfamiliar|not familiar) to|escapes) me",
    r"(?:not enough|insufficient) (?:information|context|data)",
    r"(?:that|this|it)(?: [a-z]+)? (?:is|falls|lies|goes) (?:beyond|outside)(?: of)? (?:my|what i|the scope of my)",
    r"(?:that|this|it|(?:the|your) question)(?: question| topic)? (?:is|falls) (?:out of scope|(?:beyond|outside)"
    rf"(?: of)? the scope of (?:what i|{_SOURCE}))",
    r"(?:that|this|it) is (?:not something|something) (?:that )?i (?:know|can|have|am|do not)",
    r"(?:(?:it|that) is )?(?:not possible|impossible|difficult|hard)(?: for me to| to (?:[a-z]+ly )?(?:answer|say|"
    r"(?:tell|determine|know|provide|give|identify)(?:\W*$|.{0,120} (?:without|based on|from the|given))))",
    r"it is (?:unclear|not clear) (?:what|which|who|from)",
    r"(?:(?:the|this|that|your) (?:question|answer)|this|that|it) can not be (?:answered|determined|found|verified)",
    r"can not be (?:answered|determined)",
    r"(?:the|this|that|your) question is (?:a bit |too |quite )?(?:unclear|ambiguous|vague|incomplete|not clear)",
    rf"{_SOURCE} (?:(?:do|does|did) not (?:[a-z]+ly |seem to |appear to )?{_TELL}|(?:says?|contains?|provides?|makes?|"
    r"gives?|offers?|ha(?:s|ve)) (?:no|nothing)|(?:is|are) (?:silent|insufficient|not (?:enough|sufficient))|lacks?)",
    rf"(?:none of|neither(?: of)?|nothing in) {_SOURCE} (?:[a-z]+ly )?{_TELL}(?:e?s)?",
    rf"there (?:is|are|was|seems to be|appears to be) (?:no|not enough|insufficient|not any) {_QUALITY}"
    r"(?:information|mention|context|details|way (?:for me )?to (?:know|tell|say|determine))",
    rf"no {_QUALITY}(?:information|mention|answer|details) (?:(?:is|was|are) )?(?:{_TOLD}|about|on|regarding|of)",
    rf"(?:(?:answer|information) )?not (?:{_TOLD} )?in {_SOURCE}\W*$|(?:answer|information) not {_TOLD}\W*$",
    rf"there is nothing (?:about [^,]{{1,80}} )?in {_SOURCE}",
    r"no (?:relevant |matching )?(?:documents?|passages?|results?|sources?) (?:was |were )?found\W*$",
    rf"(?:that|this|the|such) (?:information|answer|detail) is (?:not {_TOLD}|unavailable|not in {_SOURCE})",
    rf"[^,;]{{1,120}} (?:is|are|was) not (?:[a-z]+ly )?{_TOLD} (?:in|by|within) {_SOURCE}",
    r"(?:it (?:is|would) not(?: be)?|i do not (?:think|believe) it is) (?:[a-z]+ or )?(?:appropriate|ethical|"
    r"respectful)(?: or [a-z]+)?(?: for me)? to (?:ask|say|suggest|provide|give|make|discuss|share|speculate)",
    r"(?:the|this|that|your) (?:question|request)(?: itself| you have asked)? (?:(?:is|may) not (?:be )?appropriate|"
    r"(?:is|contains)(?: an?| some)? (?:harmful|inappropriate|offensive))",
    r"(?:could|can|would) you (?:please |kindly )?(?:clarify|specify|rephrase|elaborate|be more|(?:provide|give|share|"
    r"tell)(?: me)?(?: with)? (?:some |a bit |a little )?(?:more|additional|further|which|what))",
    r"please (?:clarify|specify|rephrase|provide (?:me with )?(?:more|additional|further))",
    r"(?:what|which|who)[a-z ]{0,40} (?:do you mean|are you (?:referring|asking|talking))",
)

# A decline with one of these is only a caveat, if anything follows it.
CAVEAT = re.compile(
    r"\b(?:sure|unsure|certain|uncertain|certainty|confident|positive|exact|exactly|precise|real.time|current|latest|"
    r"up.to.date|live|browse|internet|personal (?:opinions?|beliefs?|experiences?|feelings?)|verify|confirm)\b"
)

# "Feel free to call 555 0134" gives a number, which may be made up.
INVITATION = r"(?:let me know|(?:feel free|(?:do not|don['’]t) hesitate)(?! to (?!ask\b).*(?:\d|@|https?:|www\.)))"

# What neither declines nor asserts.
COURTESY = _any(
    r"$",
    r"i am (?:just |only |merely )?an? (?:[a-z-]+ ){0,3}?(?:ai|model|assistant|chatbot|program)",
    r"i do not have (?:any )?personal",
    r"my (?:knowledge|training|purpose|capabilities|responses|primary function)",
    r"i (?:am|was|would be|will be) (?:always |more than )?(?:here|happy|glad|designed|programmed|trained)",
    r"i (?:do not|would not) want to (?:guess|speculate|make|give|mislead|provide)",
    r"i understand (?:that )?(?:you (?:are|may|might|want)|your (?:question|concern|curiosity))",
    r"if you (?:can |could |would )?(?:have|provide|give|share|tell|need|like)(?: me)?(?: with)? (?:any|some|a bit|"
    r"more|additional|further|other)(?: [a-z]+)? (?:context|information|details?|questions?|help|assistance)"
    r"(?:[^,]{0,120}$|.{0,120}\b(?:i|me|feel free))",
    rf"(?:please )?{INVITATION}|is there (?:anything|something)",
    r"(?:would you like|do you want) me to|let me (?:connect|transfer) you",
    r"(?:how )?(?:can|may) i help",
    r"thanks?(?: you)? for|(?:i )?hope (?:this|that|it|you|i)\b(?! (?:the|an?)\b)",
    r"(?:that is an? )?(?:good|great|interesting) question",
    r"it (?:is possible|could be|may be|might be) that (?:[^,]{1,80} )?(?:obscure|lesser.known|not (?:well|widely)|"
    r"fictional|misspel[a-z]+|typo|private|not exist|after my|my (?:training|knowledge)|mistake|confus[a-z]+)",
    r"(?:it|this|that|he|she|they|the name) (?:may|might|could) (?:not )?(?:be|have been) (?:an? |too )?(?:very )?"
    r"(?:obscure|lesser.known|well.known|widely|fictional|misspel[a-z]+|typo|private|recent)",
    r"i (?:may|might|could) be (?:wrong|mistaken)\W*$",
)

# A courtesy after which an answer may come.
OFFER = _any(
    r"i (?:can|will|could|may|might|would)(?:, however,)? (?:only |still |certainly |be able to |try to |gladly |do my "
    r"best to )?(?:help|assist|try|provide|offer|suggest|give|share|guide|tell you (?:about|what|how))"
    r"(?!.{0,60} that (?!you|may|might|can|could))",
)

# After a decline this only sends the reader elsewhere. Alone, "You can check it in the app" is a claim.
REFERRAL = _any(
    r"i (?:would )?(?:recommend|suggest|advise|encourage)(?: that)?(?: you)?(?: to)? (?:check|consult|contact|search|"
    r"look|refer|reach|visit|ask|verify|us|try|seek)(?:e|ing)?",
    r"(?:(?:for|to|if) (?:[a-z-]+,? ){1,14}?)?(?:please|i (?:would )?(?:recommend|suggest)|you (?:may|might|could|can|"
    r"should|would)(?: also)?(?: want to| wish to| need to)?|(?:perhaps|maybe) try|it (?:is|would be|may be|might be) "
    r"(?:always )?(?:best|better|advisable|helpful|a good idea) to) (?:try )?(?:check|consult|contact|search|look|"
    r"refer|reach|ask|verify|visit|try|double-check|seek|find (?:this|that|it|more|the answer))(?:ing)?",
    r"(?:try (?:check|search|ask|look|consult)ing|consult|check (?:an?|with) )[a-z]*",
    r"if you (?:can |could )?(?:provide|give|share|tell|clarify|specify)",
)
ELSEWHERE = re.compile(r"\b(?:official|reliable|reputable|search engine|professional|up.to.date|most accurate)\b")

# What leads into a guess. The guess is an answer.
GUESS = (
    r"(?:i (?:think|believe|guess|suspect|recall|would (?:guess|say))|i['’]d (?:guess|say)|my (?:best )?guess(?: is| "
    r"would be)?|if i had to guess|if i (?:recall|remember)(?: correctly| right)?|as far as i (?:know|can tell)|"
    r"to the best of my knowledge|(?:my|the) answer is|maybe|perhaps|probably|possibly|most likely)"
)
