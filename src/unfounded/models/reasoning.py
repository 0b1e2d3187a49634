"""Telling a model's inline reasoning from its answer, so that a draft is never judged."""

import re
from itertools import accumulate
from typing import NamedTuple

from unfounded.models.chat import Token

_TAG = re.compile(
    r"(?P<closing></(?:think|thinking|thought|seed:think)>|\[/THINK\]|<channel\|>)"
    r"|<(?:think|thinking|thought|seed:think)>|\[THINK\]|<\|channel>thought"
)
# gpt-oss's channels, as written, and as they read once a server has dropped the special tokens.
_CHANNELS = re.compile(
    r"(?:<\|start\|>)?(?:assistant)?<\|channel\|>|(?P<bare>analysis)(?=(?:We|The|User)\b|.*?assistantfinal)", re.DOTALL
)
_FINAL_CHANNEL = re.compile(r"<\|channel\|>final[^<]{0,9}(?:<\|constrain\|>\w+)?<\|message\|>|assistantfinal")
_CHANNELS_END = re.compile(r"<\|(?:return|end)\|>$")
_SPECIAL_TOKENS = ("<|channel|>", "<|message|>", "<|channel>")
_BEFORE_A_MENTION = re.compile(r"(?:[\w,] |[`\"'“‘(])$")


class Parts(NamedTuple):
    """A reply, taken apart.

    Attributes:
        answer: What is left without the reasoning. It is empty if the text ended before the reasoning did.
        has_reasoning: An empty pair of tags is none.
        is_unopened: No tag opens the reasoning: the chat template wrote it, or the server dropped it.
    """

    answer: str
    has_reasoning: bool = False
    is_unfinished: bool = False
    is_unopened: bool = False


def is_reasoning_tag(text: str) -> bool:
    return text in _SPECIAL_TOKENS or _TAG.fullmatch(text) is not None


def opening_tag(prompt: str) -> str:
    """The tag with which a chat template has begun the reasoning, or else nothing."""
    end = prompt.rstrip()
    return next((tag[0] for tag in _TAG.finditer(end) if tag.end() == len(end) and not tag["closing"]), "")


def take_apart(text: str) -> Parts:
    text = text.strip()
    start, end = _reasoning_in(text)
    if not end:
        return Parts(text)
    reasoning, after = text[start:end], text[end:]
    if channels := _CHANNELS.match(text):
        is_unfinished = not _FINAL_CHANNEL.search(reasoning)
        has_reasoning = is_unfinished or "analysis" in reasoning
        return Parts(_CHANNELS_END.sub("", after).strip(), has_reasoning, is_unfinished, bool(channels["bare"]))
    tags = list(_TAG.finditer(reasoning))
    is_unfinished = not (tags[-1]["closing"] and tags[-1].end() == len(reasoning))
    has_reasoning = is_unfinished or bool(_TAG.sub("", reasoning).strip())
    return Parts((text[:start] + after).strip(), has_reasoning, is_unfinished, bool(tags[0]["closing"]))


def answer_start(text: str) -> int:
    """Where the answer begins in a logged reply: after any reasoning that opens it, and at its end if there is none."""
    stripped = text.strip()
    start, end = _reasoning_in(stripped)
    return len(text.rstrip()) - len(stripped[end:].lstrip()) if end and not start else 0


def tokens_of_answer(tokens: tuple[Token, ...]) -> tuple[Token, ...]:
    """The tokens after the reasoning. Some servers list those of reasoning that they keep out of the text."""
    whole = "".join(token.text for token in tokens)
    answer = take_apart(whole).answer
    start = whole.rfind(answer) if answer else len(whole)
    ends = accumulate(len(token.text) for token in tokens)
    return tuple(token for token, end in zip(tokens, ends, strict=True) if end > start)


def _reasoning_in(text: str) -> tuple[int, int]:
    """Its offsets, tags and all, in a text without spaces at its ends. Both are 0 if there is none."""
    if text.startswith(("{", "```")):  # the answer has begun, so any tag is quoted
        return 0, 0
    if _CHANNELS.match(text):
        return 0, max((final.end() for final in _FINAL_CHANNEL.finditer(text)), default=len(text))
    tags = list(_TAG.finditer(text))
    is_opened = bool(tags) and tags[0].start() == 0
    used = [tag for tag in tags if not _is_mentioned(tag)]
    # Reasoning may quote a closing tag, so take the last.
    closing = [tag for tag in used if tag["closing"]] or [tag for tag in tags if tag["closing"] and is_opened]
    if not closing:
        return 0, len(text) if is_opened else 0
    start = 0 if is_opened or used[0]["closing"] else used[0].start()
    end = closing[-1].end()
    thinks_again = _TAG.match(text[end:].lstrip())
    return start, len(text) if thinks_again and not thinks_again["closing"] else end


def _is_mentioned(tag: re.Match[str]) -> bool:
    """As in "it ends with a </think> tag": it stands inside a sentence, or in quotes."""
    before, after = tag.string[max(tag.start() - 2, 0) : tag.start()], tag.string[tag.end() : tag.end() + 1]
    return bool(_BEFORE_A_MENTION.search(before)) and after in tuple(" `\"'”’).,")
