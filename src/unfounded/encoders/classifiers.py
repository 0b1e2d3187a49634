"""Running a classifier on one tokenised input: on the core's runtime where it can, and otherwise with transformers."""

import threading
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from unfounded.encoders import deberta
from unfounded.encoders.presets import Head
from unfounded.encoders.pretrained import best_device, load_part, load_weights
from unfounded.encoders.runtime import Encoder, Floats, load_tokenizer
from unfounded.errors import ModelError
from unfounded.hub import Checkpoint, fetch

if TYPE_CHECKING:
    from tokenizers import Encoding, Tokenizer

_HHEM_FOUNDATION = "google/flan-t5-base"
_NO_AND_YES = [3, 209]  # in T5's vocabulary
_USUAL_TOKENS = 512
_UNSET_TOKENS = 10**9  # a tokenizer with no limit states one above this
_MODEL_CLASSES = {
    Head.SEQUENCE: "AutoModelForSequenceClassification",
    Head.FIRST_TOKEN: "T5ForTokenClassification",
    Head.NEXT_TOKEN: "T5ForConditionalGeneration",
    Head.EACH_TOKEN: "AutoModelForTokenClassification",
}


class Classifier(Protocol):
    """Safe across threads. `tokenizer` neither cuts nor pads, and reads `[SEP]` in a text as the special token."""

    tokenizer: "Tokenizer"
    max_tokens: int

    def logits(self, encoding: "Encoding") -> Floats:
        """[row, class]: a row for each token under `Head.EACH_TOKEN`, and otherwise one."""


def runs_on_core(checkpoint: Checkpoint) -> bool:
    return deberta.is_supported(checkpoint.config) and (checkpoint.folder / "tokenizer.json").is_file()


def load_classifier(checkpoint: Checkpoint, head: Head, max_tokens: int) -> Classifier:
    if head is Head.SEQUENCE and runs_on_core(checkpoint):
        return _CoreClassifier(checkpoint)
    return _TorchClassifier(checkpoint, head, max_tokens)


class _CoreClassifier:
    max_tokens = deberta.MAX_TOKENS

    def __init__(self, checkpoint: Checkpoint) -> None:
        self._encoder = Encoder(checkpoint, "nli", deberta.build)
        self.tokenizer = load_tokenizer(checkpoint)
        self.tokenizer.encode_special_tokens = False

    def logits(self, encoding: "Encoding") -> Floats:
        return self._encoder.run(["logits"], ids=encoding.ids)[0]


class _TorchClassifier:
    def __init__(self, checkpoint: Checkpoint, head: Head, max_tokens: int) -> None:
        # Naming the attention keeps a config.json from naming a kernel on the hub, which is code.
        options: dict[str, Any] = {"dtype": "float32", "attn_implementation": "eager"}
        vocabulary = checkpoint
        if head is Head.FIRST_TOKEN:
            # HHEM's own code only wraps a stock T5, whose layout and tokenizer are another checkpoint's.
            vocabulary = replace(fetch(checkpoint.config.get("foundation", _HHEM_FOUNDATION)), name=checkpoint.name)
            options |= {"config": load_part("T5Config", vocabulary), "key_mapping": {r"^t5\.": ""}}
        tokenizer = _load_tokenizer(vocabulary)
        self.tokenizer: Tokenizer = tokenizer.backend_tokenizer
        self._takes_types = "token_type_ids" in tokenizer.model_input_names
        self._model = load_weights(_MODEL_CLASSES[head], checkpoint, best_device(), **options)
        self._head = head
        self._running = threading.Lock()  # torch spreads each call over every core
        self.max_tokens = min(max_tokens, _reach(self._model.config, tokenizer.model_max_length))

    def logits(self, encoding: "Encoding") -> Floats:
        import torch

        inputs = {"input_ids": encoding.ids, "attention_mask": encoding.attention_mask}
        if self._takes_types:
            inputs["token_type_ids"] = encoding.type_ids
        if self._head is Head.NEXT_TOKEN:
            inputs["decoder_input_ids"] = [self._model.config.pad_token_id]
        with self._running, torch.inference_mode():
            tensors = {name: torch.tensor([values], device=self._model.device) for name, values in inputs.items()}
            rows: Floats = np.atleast_2d(self._model(**tensors).logits[0].cpu().numpy())
        if self._head is Head.NEXT_TOKEN:
            return rows[:, _NO_AND_YES]
        return rows if self._head is Head.EACH_TOKEN else rows[:1]


def _load_tokenizer(checkpoint: Checkpoint) -> Any:
    tokenizer = load_part("AutoTokenizer", checkpoint)
    # Where the files are missing, transformers makes up a tokenizer that knows no words.
    files = ["tokenizer.json", *tokenizer.vocab_files_names.values()]
    if not tokenizer.is_fast or not any((checkpoint.folder / name).is_file() for name in files):
        raise ModelError(
            f"{checkpoint.name} has no tokenizer.json. Save its fast tokenizer into {checkpoint.folder} with "
            "save_pretrained()."
        )
    tokenizer.backend_tokenizer.no_truncation()
    tokenizer.backend_tokenizer.no_padding()
    return tokenizer


def _reach(config: Any, tokenizer_limit: int) -> int:
    """How many tokens a model can read."""
    if config.model_type == "t5":  # its positions are relative
        return _UNSET_TOKENS
    if positions := getattr(config, "max_position_embeddings", 0):
        return min(int(positions) - 2, tokenizer_limit)  # RoBERTa counts two that it cannot use
    return tokenizer_limit if tokenizer_limit < _UNSET_TOKENS else _USUAL_TOKENS
