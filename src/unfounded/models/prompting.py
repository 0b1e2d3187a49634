"""From messages to a local model's tokens, and back."""

import hashlib
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import datetime
from itertools import takewhile
from typing import Any, NoReturn

from jinja2 import Template, TemplateError
from jinja2.exceptions import SecurityError
from jinja2.sandbox import ImmutableSandboxedEnvironment

from unfounded.encoders.runtime import load_tokenizer
from unfounded.errors import ModelError
from unfounded.hub import Checkpoint
from unfounded.models.chat import Message
from unfounded.models.convert import T5_FAMILY
from unfounded.models.reasoning import is_reasoning_tag, opening_tag

# T5's positions are relative, so it has no limit of its own. It was tuned on prompts up to this length.
_CONTEXT_IF_UNSTATED = 2048
# {% generation %} only marks text for training, and prints what it holds.
_TRAINING_TAG = re.compile(r"(\{%-?\s*)(end)?generation(\s*-?%\})")


class Prompter:
    """A checkpoint's tokenizer and chat template. The template is someone else's code, so it runs in a sandbox.

    Attributes:
        context: The most tokens that the model can read. Unless it is seq2seq, they include its reply.
        words: Those of the template, among which are the variables that it reads.
        fingerprint: A hash of the template.
        opening: The tokens that the template puts before any lone user message.
    """

    def __init__(self, checkpoint: Checkpoint) -> None:
        config = {**checkpoint.config, **(checkpoint.config.get("text_config") or {})}
        settings = _optional_json(checkpoint, "tokenizer_config.json")
        self._name = checkpoint.name
        self._tokenizer = load_tokenizer(checkpoint)
        source = _template_source(checkpoint, settings)
        self.fingerprint = hashlib.sha256(ascii(source).encode()).hexdigest()[:8]
        self.words = frozenset(re.findall(r"\w+", source))
        self._template = _compile(checkpoint.name, source) if source else None
        self._tokenizer.encode_special_tokens = self._template is None  # a template writes them as text
        self._named_tokens = _named_tokens(_optional_json(checkpoint, "special_tokens_map.json") | settings)
        added = self._tokenizer.get_added_tokens_decoder()
        self._special = {number: token.content for number, token in added.items() if token.special}
        self.is_seq2seq = bool(config.get("is_encoder_decoder")) or config.get("model_type") in T5_FAMILY
        stated = config.get("max_position_embeddings") or (None if self.is_seq2seq else config.get("n_positions"))
        self.context = int(stated or _CONTEXT_IF_UNSTATED)
        self.end_tokens = self._find_end_tokens(config, _optional_json(checkpoint, "generation_config.json"))
        # Tags of reasoning are shown even where they are special tokens, or else a draft would pass for the answer.
        self._unshown = self.end_tokens | {token for token, text in self._special.items() if not is_reasoning_tag(text)}
        probes = [[Message("user", text)] for text in ("a", "B", "\n1")]
        self.opening = _common_start([self.encode(probe) for probe in probes]) if self._template else []

    def encode(self, messages: Sequence[Message], variables: Mapping[str, Any] | None = None) -> list[int]:
        prompt = self.render(messages, variables)
        return list(self._tokenizer.encode(prompt, add_special_tokens=not self._template).ids)

    def reply_opening(self, variables: Mapping[str, Any] | None = None) -> str:
        """The tag with which the template begins the reply's reasoning, if it does."""
        return opening_tag(self.render([Message("user", "a")], variables))

    def encode_reply(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids)

    def decode(self, tokens: Sequence[int]) -> str:
        shown = [token for token in tokens if token not in self._unshown]
        return str(self._tokenizer.decode(shown, skip_special_tokens=False))

    def spell(self, token: int) -> str:
        return str(self._tokenizer.decode([token], skip_special_tokens=False))

    def render(self, messages: Sequence[Message], variables: Mapping[str, Any] | None = None) -> str:
        if not self._template:
            return "\n\n".join(message.content for message in messages)
        turns = [asdict(Message(message.role, self._defused(message.content))) for message in messages]
        try:
            ours = {"messages": turns, "add_generation_prompt": True}
            return self._template.render({**self._named_tokens, **(variables or {}), **ours})
        except Exception as error:  # a template can raise anything
            if len(messages) > 1 and messages[0].role == "system" and not isinstance(error, SecurityError):
                first = Message("user", f"{messages[0].content}\n\n{messages[1].content}")  # some know no system role
                return self.render([first, *messages[2:]], variables)
            raise _bad_template(self._name, error) from error

    def _defused(self, text: str) -> str:
        """Break up control tokens, so that a message cannot end its own turn and begin another."""
        for token in self._special.values():
            if len(token) > 1 and token in text:
                text = text.replace(token, f"{token[0]}\N{ZERO WIDTH SPACE}{token[1:]}")
        return text

    def _find_end_tokens(self, *configs: dict[str, Any]) -> frozenset[int]:
        found = [self._tokenizer.token_to_id(self._named_tokens.get("eos_token") or "")]
        for config in configs:
            stated = config.get("eos_token_id")
            found += stated if isinstance(stated, list) else [stated]
        return frozenset(token for token in found if isinstance(token, int))


def _optional_json(checkpoint: Checkpoint, file_name: str) -> dict[str, Any]:
    return checkpoint.read_json(file_name) if (checkpoint.folder / file_name).is_file() else {}


def _named_tokens(settings: dict[str, Any]) -> dict[str, Any]:
    """`eos_token` and its like, which templates refer to."""
    return {
        name: value.get("content") if isinstance(value, dict) else value
        for name, value in settings.items()
        if name.endswith("_token") and isinstance(value, str | dict)
    }


def _common_start(sequences: Sequence[list[int]]) -> list[int]:
    return [tokens[0] for tokens in takewhile(lambda tokens: len(set(tokens)) == 1, zip(*sequences, strict=False))]


def _template_source(checkpoint: Checkpoint, settings: dict[str, Any]) -> str:
    path = checkpoint.folder / "chat_template.jinja"
    source = settings.get("chat_template") or _optional_json(checkpoint, "chat_template.json").get("chat_template")
    if path.is_file():
        source = path.read_text(encoding="utf-8-sig", errors="replace")
    if isinstance(source, list):
        source = next((entry["template"] for entry in source if entry.get("name") == "default"), None)
    return str(source or "")


def _compile(name: str, source: str) -> Template:
    sandbox = ImmutableSandboxedEnvironment(
        trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
    )
    sandbox.filters["tojson"] = lambda value, **options: json.dumps(value, **{"ensure_ascii": False, **options})
    helpers = {"raise_exception": _raise, "strftime_now": lambda pattern: datetime.now().strftime(pattern)}
    source = _TRAINING_TAG.sub(lambda tag: f"{tag[1]}{'endif' if tag[2] else 'if true'}{tag[3]}", source)
    try:
        return sandbox.from_string(source, globals=helpers)
    except TemplateError as error:
        raise _bad_template(name, error) from error


def _raise(message: str) -> NoReturn:
    raise TemplateError(message)


def _bad_template(name: str, error: Exception) -> ModelError:
    return ModelError(
        f"The chat template of {name} cannot be used: {error}. Put a sound one in the model's folder, as "
        "chat_template.jinja, or serve the model and use openai:NAME@URL."
    )
