"""The published hallucination detectors, each with the input format that its authors' own code gives it."""

from dataclasses import dataclass, replace
from enum import Enum, auto

from unfounded.errors import ModelError
from unfounded.hub import Checkpoint, fetch

_HHEM_ARCHITECTURE = "HHEMv2ForSequenceClassification"


class Head(Enum):
    """Where a model's verdict is read."""

    SEQUENCE = auto()  # a sequence classifier's classes
    FIRST_TOKEN = auto()  # HHEM: a T5 token classifier's classes, at the first token
    NEXT_TOKEN = auto()  # a T5 decoder's first step: the tokens that begin "0" and "1"
    EACH_TOKEN = auto()  # a token classifier's classes, at every token of the hypothesis


@dataclass(frozen=True)
class Preset:
    """A template that lacks `{hypothesis}` is the first text of a pair, and the hypothesis is the second.

    Attributes:
        classes: The field of `Inference` that each output belongs to.
        asked_template: Takes the place of `template` where there is a question.
    """

    repository: str
    template: str
    head: Head = Head.SEQUENCE
    max_tokens: int = 2048
    classes: tuple[str, ...] = ("neutral", "entailment")
    asked_template: str | None = None


_LETTUCE_DETECT = Preset(  # Kovács and Recski, 2025
    "KRLabsOrg/lettucedect-base-modernbert-en-v1",  # spelled so
    "Summarize the following text:\npassage 1: {premise}\noutput:",
    Head.EACH_TOKEN,
    max_tokens=4096,
    classes=("entailment", "neutral"),
    asked_template=(
        "Briefly answer the following question:\n{question}\n"
        "Bear in mind that your response should be strictly based on the following 1 passages:\npassage 1: {premise}\n"
        "In case the passages do not contain the necessary information to answer the question, please reply with: "
        '"Unable to answer based on given passages."\noutput:'
    ),
)

PRESETS = {
    "hhem": Preset(  # Vectara's HHEM-2.1-Open
        "vectara/hallucination_evaluation_model",
        "<pad> Determine if the hypothesis is true given the premise?\n\n"
        "Premise: {premise}\n\nHypothesis: {hypothesis}",
        Head.FIRST_TOKEN,
        max_tokens=4096,  # T5 has no limit, but its memory grows with the square of the length
    ),
    # Tang, Laban and Durrett, 2024
    "minicheck-roberta": Preset("lytang/MiniCheck-RoBERTa-Large", "{premise}</s>{hypothesis}", max_tokens=512),
    "minicheck-deberta": Preset("lytang/MiniCheck-DeBERTa-v3-Large", "{premise}[SEP]{hypothesis}"),
    "minicheck-flan-t5": Preset(
        "lytang/MiniCheck-Flan-T5-Large", "predict: {premise}</s>{hypothesis}", Head.NEXT_TOKEN
    ),
    "factcg": Preset(  # Lei et al., 2025
        "yaxili96/FactCG-DeBERTa-v3-Large",
        '{premise}\n\nChoose your answer: based on the paragraph above can we conclude that "{hypothesis}"?\n\n'
        "OPTIONS:\n- Yes\n- No\nI think the answer is ",
    ),
    "lettucedetect": _LETTUCE_DETECT,
    "lettucedetect-large": replace(_LETTUCE_DETECT, repository="KRLabsOrg/lettucedect-large-modernbert-en-v1"),
}


def resolve(name: str) -> tuple[Checkpoint, Preset | None]:
    """What `--checkpoint` names: `PRESET`, `PRESET:ID_OR_FOLDER` or `ID_OR_FOLDER`."""
    prefix, _, weights = name.partition(":")
    for short_name, preset in PRESETS.items():
        if prefix.lower() in (short_name, preset.repository.lower()):
            checkpoint = replace(fetch(weights or preset.repository, may_be_pickled=True), name=name)
            if not has_head(checkpoint, preset.head):
                raise ModelError(
                    f"{name} is not built as {preset.repository} is: it is a {_architecture(checkpoint)}. "
                    "Choose another preset, or give its id or folder alone if it is an NLI classifier."
                )
            return checkpoint, preset
    checkpoint = fetch(name)
    return checkpoint, PRESETS["hhem"] if _architecture(checkpoint) == _HHEM_ARCHITECTURE else None


def has_head(checkpoint: Checkpoint, head: Head) -> bool:
    """Weights for one head can fit another's shape, and would then give nonsense without an error."""
    architecture = _architecture(checkpoint)
    if architecture == _HHEM_ARCHITECTURE or head is Head.FIRST_TOKEN:
        return architecture == _HHEM_ARCHITECTURE and head is Head.FIRST_TOKEN
    endings = {
        Head.SEQUENCE: "ForSequenceClassification",
        Head.NEXT_TOKEN: "T5ForConditionalGeneration",
        Head.EACH_TOKEN: "ForTokenClassification",
    }
    return not architecture or architecture.endswith(endings[head])


def _architecture(checkpoint: Checkpoint) -> str:
    """Empty for an old config.json that names none."""
    return str(next(iter(checkpoint.config.get("architectures") or ()), ""))
