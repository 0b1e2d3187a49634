"""What a user can ask of `check`, `grade`, `rag` and `validate`."""

from dataclasses import dataclass
from pathlib import Path

from unfounded.errors import InputError
from unfounded.judging import DETECTORS
from unfounded.models import CallStore, Model, ModelOptions, load_model
from unfounded.options import CheckOptions
from unfounded.paths import user_path
from unfounded.runs.calls import model_options


@dataclass(frozen=True, kw_only=True)
class RowOptions(CheckOptions):
    def __post_init__(self) -> None:
        self.model_options()  # refuses what is out of range
        if self.threshold is not None and not 0 <= self.threshold <= 1:
            raise InputError(f"--threshold is a risk from 0 to 1, not {self.threshold}.")
        if self.corpus == "":
            raise InputError("--corpus is empty. Give it a path or a name, or leave it out.")
        if self.method is not None and self.method not in DETECTORS.names():
            DETECTORS.load(self.method)  # raises, with the choices
        if not self.has_chat_judge and (self.escalate or self.method == "llm"):
            flag = "--escalate" if self.escalate else "--method llm"
            raise InputError(f"{flag} needs a chat model. Name one with --judge, such as --judge ollama:qwen3.")
        if self.corpus is not None and self.detector != self._default_detector:
            raise InputError(f"--corpus works with the local models or with --judge, not with --method {self.method}.")

    def model_options(self, store: CallStore | None = None) -> ModelOptions:
        return model_options(self, store)

    @property
    def detector(self) -> str:
        return self.method or self._default_detector

    @property
    def input_paths(self) -> list[Path]:
        """What no output may overwrite, besides the rows."""
        return [user_path(self.corpus)] if self.corpus else []

    def chat_judge(self, store: CallStore | None = None) -> Model | None:
        return load_model(self.judge, self.model_options(store)) if self.has_chat_judge else None

    @property
    def _default_detector(self) -> str:
        return "llm" if self.has_chat_judge else "nli"
