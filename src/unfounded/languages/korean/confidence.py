"""Korean statements of confidence. Their few words are put into English, whose rules then pick the number."""

import re

from unfounded.languages.english.confidence import EnglishConfidenceRules
from unfounded.languages.hangul import compose

_IN_ENGLISH = tuple(
    (re.compile(korean), english)
    for korean, english in (
        (" ?(?:퍼센트|프로|％)", "%"),
        (r"(?<=[\d%]) ?(?:[~∼～]|에서|내지|또는) ?(?=\d)", "-"),
        ("(?:확신|신뢰|자신)[도감]? ?(?:수준|정도)?(?:[은는]| ?:)|(?:확률|가능성)(?:[은이]| ?:)", " confidence: "),
        ("확신|확실|자신|확률|가능성", " sure "),
        (r"(?:대략|거의|약|한) ?(?=\d)", " "),
        (r"(?<=[\d%]) ?(?:정도|쯤|가량)?(?:입니다|이에요|예요|이다|이?야|요|다|임)?(?=[.!]?\s*$|[.!] )", ""),
        (" +", " "),
    )
)
_OPTIONS = {"a": True, "참": True, "b": False, "거": False, "거짓": False}


class KoreanConfidenceRules(EnglishConfidenceRules):
    def stated(self, reply: str) -> float | None:
        lines = compose(reply).text.replace("*", "").splitlines()
        for korean, english in _IN_ENGLISH:
            lines = [korean.sub(english, line) for line in lines]
        return super().stated("\n".join(lines))

    def truth(self, token: str) -> bool | None:
        return _OPTIONS.get(token.lower().strip(' \n(.*"Ġ▁'), super().truth(token))
