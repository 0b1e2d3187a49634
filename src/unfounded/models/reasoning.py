"""Taking a model's inline reasoning out of its reply, so that a draft is never judged."""

import re
from itertools import accumulate

from unfounded.models.chat import Token

_TAG = re.compile(r"<(/?)(?:think|thinking|thought)>|\[(/?)THINK\]")


def is_reasoning_tag(text: str) -> bool:
    return _TAG.fullmatch(text) is not None


def without_reasoning(text: str) -> tuple[str, bool]:
    """The answer in `text`, and whether the reasoning was still going on when the text ended."""
    text = text.strip()
    if text.startswith(("{", "```")):  # the answer has begun, so any tag is quoted
        return text, False
    tags = list(_TAG.finditer(text))
    closing = [tag for tag in tags if tag[1] or tag[2]]
    if closing:
        # Some chat templates write the opening tag themselves. Reasoning may quote a closing tag, so take the last.
        before = "" if tags[0] is closing[0] else text[: tags[0].start()]
        after = text[closing[-1].end() :]
        unfinished = _TAG.match(after.lstrip()) is not None
        return (before + ("" if unfinished else after)).strip(), unfinished
    if tags and tags[0].start() == 0:
        return "", True
    return text, False


def answer_start(text: str) -> int:
    """Where the answer begins in a logged reply. Only one that opens with a tag is taken to hold reasoning."""
    return len(text.rstrip()) - len(without_reasoning(text)[0]) if _TAG.match(text.lstrip()) else 0


def tokens_of_answer(tokens: tuple[Token, ...]) -> tuple[Token, ...]:
    """The tokens after the reasoning. Some servers list those of reasoning that they keep out of the text."""
    whole = "".join(token.text for token in tokens)
    answer, _ = without_reasoning(whole)
    start = whole.rfind(answer) if answer else len(whole)
    ends = accumulate(len(token.text) for token in tokens)
    return tuple(token for token, end in zip(tokens, ends, strict=True) if end > start)
