"""Every option, declared once. A field is a keyword in Python, a flag of the same name, and a key in `--config`.

To add one, give a field to the class of the commands that take it, and read it where it matters. Its value is checked
there too, so that this module stays light enough for `--help`.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Annotated, Any, ClassVar, NamedTuple, Self

from unfounded.errors import InputError

# What `load_model` takes: a name, a function, or a model that is already loaded.
AnyModel = Any
# Further fields of a request: a mapping, or `NAME=JSON` texts.
Params = Mapping[str, Any] | Sequence[str] | None


class Flag(NamedTuple):
    """How a field appears on the command line, which gives it as a bool, an int, a float or else as text.

    Attributes:
        value: What stands for the value in `--help`. A bool has none.
        names: Where the flag is not named after the field.
        many: The flag may be repeated, and this makes the field's value of its texts.
    """

    value: str
    help: str
    names: tuple[str, ...] = ()
    many: Callable[[list[str]], Any] | None = None
    envvar: str | None = None
    least: int | None = None
    most: int | None = None


Force = Annotated[bool, Flag("", "Replace a file that unfounded did not write.")]


@dataclass(frozen=True)
class Options:
    """Subclass it as a dataclass, whose fields are annotated with a `Flag`."""

    heading: ClassVar[str] = "Options"  # in --help, over the fields that this class adds

    @classmethod
    def from_keywords(cls, given: Mapping[str, Any]) -> Self:
        known = sorted(each.name for each in fields(cls))
        if unknown := [name for name in given if name not in known]:
            raise TypeError(f"There is no argument called {unknown[0]!r}. The options are: {', '.join(known)}.")
        return cls(**given)


def assignments(texts: list[str]) -> dict[str, str | list[str]]:
    """From `NAME=VALUE`s. A name that is given several times gets a list."""
    values: dict[str, list[str]] = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not equals or not name.strip():
            raise InputError(f"--set needs NAME=VALUE, such as k=16, and got {text!r}.")
        values.setdefault(name.strip(), []).append(value)
    return {name: given[0] if len(given) == 1 else given for name, given in values.items()}


def as_specs(models: AnyModel | Sequence[AnyModel]) -> list[AnyModel]:
    return list(models) if isinstance(models, Sequence) and not isinstance(models, str) else [models]


@dataclass(frozen=True, kw_only=True)
class CallOptions(Options):
    heading = "Calls to chat models"

    concurrency: Annotated[int | None, Flag("N", "Calls in flight at once, for each model. [default: by provider]")] = (
        None
    )
    rpm: Annotated[float | None, Flag("N", "Most requests a minute, for each model.")] = None
    timeout: Annotated[
        float | None, Flag("SECONDS", "How long to wait for a reply. [default: 60 + 1 per 4 tokens]")
    ] = None
    send_key: Annotated[bool, Flag("", "Send the provider's API key to the servers that you name with @URL.")] = False
    max_calls: Annotated[int | None, Flag("N", "Stop after this many new calls, of all models together.")] = None
    replay: Annotated[
        str | Path | None, Flag("RUN", "Work offline: take every chat model's answers from this earlier --out.")
    ] = None


@dataclass(frozen=True, kw_only=True)
class ClusterOptions(Options):
    heading = "Cluster"

    scheduler: Annotated[
        str | None, Flag("ADDRESS", "Judge on the Dask cluster at this address or scheduler file.")
    ] = None
    workers: Annotated[int | None, Flag("N", "Judge on a new cluster of N processes on this machine.")] = None


@dataclass(frozen=True, kw_only=True)
class JudgeOptions(CallOptions):
    heading = "Judging"

    judge: Annotated[
        AnyModel,
        Flag("MODEL", "local (small models on this machine), or a chat model such as openai:NAME or ollama:NAME."),
    ] = "local"
    judge_effort: Annotated[
        str | None, Flag("LEVEL", "How hard a chat judge thinks: none, low, medium, high. [default: the model's own]")
    ] = None
    judge_system: Annotated[str | None, Flag("TEXT", "A system prompt for a chat judge.")] = None
    judge_param: Annotated[
        Params, Flag("NAME=JSON", "A further field of each request to a chat judge. Repeatable.", many=list)
    ] = None
    fast: Annotated[bool, Flag("", "Use the smaller local model: faster, and less often right.")] = False

    @property
    def has_chat_judge(self) -> bool:
        return self.judge not in ("local", None)


@dataclass(frozen=True, kw_only=True)
class GradeOptions(JudgeOptions):
    lang: Annotated[str, Flag("CODE", "The rows' language: en, ko or other. auto chooses for each row.")] = "auto"


@dataclass(frozen=True, kw_only=True)
class RagOptions(GradeOptions):
    method: Annotated[
        str | None,
        Flag(
            "NAME",
            "The detector: nli, llm, qa or arcs. bleu, rouge, bertscore and perplexity measure only likeness, "
            "as baselines. [default: nli; llm where --judge names a chat model]",
        ),
    ] = None
    escalate: Annotated[bool, Flag("", "Send the judge only the rows that the local detector is unsure of.")] = False
    checkpoint: Annotated[
        str | None, Flag("ID_OR_FOLDER", "Another model for the local detector, or a preset such as hhem.")
    ] = None
    weights: Annotated[str | Path | None, Flag("FILE", "The local detector, as tune adapted it to your labels.")] = None
    threshold: Annotated[
        float | None,
        Flag("RISK", "Flag a response from this risk up, 0 to 1. validate suggests one. [default: the method's own]"),
    ] = None


@dataclass(frozen=True, kw_only=True)
class CheckOptions(RagOptions):
    corpus: Annotated[
        str | Path | None, Flag("PATH|NAME", "Search these documents for evidence. Rows then need no source.")
    ] = None


@dataclass(frozen=True, kw_only=True)
class TuneOptions(Options):
    out: Annotated[str | None, Flag("FILE", "Where to write the weights, as JSON.")] = None
    results: Annotated[
        str | None, Flag("FILE", "Take the labels from what check wrote for these rows, as with a chat judge.")
    ] = None
    fast: Annotated[bool, Flag("", "Tune the detector that --fast uses.")] = False
    lang: Annotated[str, Flag("CODE", "The rows' language: en, ko or other. auto takes the commonest.")] = "auto"
    force: Force = False


@dataclass(frozen=True, kw_only=True)
class ItemOptions(CallOptions):
    heading = "Items"

    only: Annotated[
        str | Iterable[str] | None,
        Flag(
            "ID,ID",
            "Benchmarks or groups, such as hhem or extrinsic. bench --list names them. [default: all but simpleqa]",
            many=list,
        ),
    ] = None
    corpus: Annotated[
        str | Path | None,
        Flag(
            "PATH|NAME",
            "The documents to draw from: a file, a folder, or a name from corpus add. [default: the starter "
            "corpus at size quick, else GoodWiki, or Korean Wikipedia for ko, downloaded once]",
        ),
    ] = None
    data: Annotated[
        str | Path | None,
        Flag("PATH|official", "A benchmark's official files, in place of fresh items. 'official' downloads them."),
    ] = None
    lang: Annotated[str | None, Flag("CODE", "The items' language: en or ko. [default: en]")] = None
    writer: Annotated[
        AnyModel | Sequence[AnyModel],
        Flag("MODEL", "Who writes the items: local or a chat model. Repeatable. [default: local]", many=list),
    ] = "local"
    writer_effort: Annotated[
        str | None, Flag("LEVEL", "How hard a chat writer thinks: none, low, medium, high. [default: the model's own]")
    ] = None
    writer_system: Annotated[str | None, Flag("TEXT", "A system prompt for a chat writer.")] = None
    writer_param: Annotated[
        Params, Flag("NAME=JSON", "A further field of each request to a chat writer. Repeatable.", many=list)
    ] = None
    size: Annotated[
        str | None, Flag("quick|standard|paper", "How many items. bench --list has the numbers. [default: quick]")
    ] = None
    n: Annotated[int | None, Flag("N", "Items per benchmark, in place of the size's.")] = None
    seed: Annotated[int | None, Flag("N", "The same seed gives the same items. [default: a fresh one, recorded]")] = (
        None
    )
    settings: Annotated[
        Mapping[str, Any],
        Flag("NAME=VALUE", "A benchmark's own setting, from bench --list. Repeatable.", ("--set",), assignments),
    ] = field(default_factory=dict)
    cot: Annotated[bool, Flag("", "PRISM: ask for reasoning before the answer. As --set cot=true.")] = False

    @property
    def writers(self) -> list[AnyModel]:
        return as_specs(self.writer) or ["local"]


@dataclass(frozen=True, kw_only=True)
class AskingOptions(ItemOptions):
    """Those of `generate`, which needs them for a batch file."""

    heading = "Asking the subject"

    items: Annotated[str | Path | None, Flag("FILE", "Ask the items that generate wrote, in place of fresh ones.")] = (
        None
    )
    encoding: Annotated[str | None, Flag("NAME", "The encoding of --items, such as cp1252. [default: detected]")] = None
    max_tokens: Annotated[
        int | None, Flag("N", "The limit on an answer. Thinking has room of its own. [default: the benchmark's]")
    ] = None
    effort: Annotated[
        str | None, Flag("LEVEL", "How hard the subject thinks: none, low, medium, high. [default: the model's own]")
    ] = None
    system: Annotated[str | None, Flag("TEXT", "A system prompt for the subject.")] = None
    param: Annotated[
        Params, Flag("NAME=JSON", "A further field of each request to the subject. Repeatable.", many=list)
    ] = None
    temperature: Annotated[float | None, Flag("T", "The subject's temperature. [default: the benchmark's]")] = None
    price: Annotated[
        str | Sequence[str] | None,
        Flag(
            "[MODEL=]IN,OUT",
            "Dollars for a million tokens, of every hosted model or of one, to show costs. Repeatable.",
            many=list,
        ),
    ] = None


@dataclass(frozen=True, kw_only=True)
class BenchOptions(AskingOptions, JudgeOptions, ClusterOptions):
    heading = "Asking the subject"

    fresh: Annotated[bool, Flag("", "In a finished --out, ask the subject again, on the same items.")] = False
    responses: Annotated[
        str | Path | Sequence[str | Path] | None,
        Flag(
            "FILE",
            "Judge these replies, and ask nobody: rows of id or prompt, and response, or the results of an OpenAI or "
            "Anthropic batch. Repeat it for more files of the same model.",
            many=list,
        ),
    ] = None


@dataclass(frozen=True)
class Reading(Options):
    """How to read a file, where the file itself does not tell."""

    heading = "Reading the file"

    columns: Annotated[
        Mapping[str, str] | str | None,
        Flag(
            "ROLE=COLUMN,...",
            "Name your columns, as in 'source=KB text,response=Bot reply'. The roles are id, question, response, "
            "source, gold, and labels such as hallucinated. [default: recognised by name]",
            many=",".join,
        ),
    ] = None
    join: Annotated[
        str | Path | None, Flag("FILE", "A second file with more columns, matched by custom_id, source_id or id.")
    ] = None
    sheet: Annotated[str | None, Flag("NAME", "Which sheet of a workbook.")] = None
    encoding: Annotated[str | None, Flag("NAME", "The file's encoding, such as cp1252. [default: detected]")] = None


@dataclass(frozen=True, kw_only=True)
class FileOptions(Reading, ClusterOptions):
    """Those of a command that gives a result for each row of a file."""

    heading = "Output"

    out: Annotated[
        str | None,
        Flag(
            "FILE",
            "Write a result for each row: .jsonl, .json, .csv, .tsv, .xlsx, or - for standard output. "
            "After an interruption, the same command resumes. [default: show them]",
        ),
    ] = None
    force: Force = False
    by: Annotated[
        Sequence[str],
        Flag(
            "COLUMN",
            "Also give the figures for each value of this column. For dates: COLUMN:day, :week or :month. Repeatable.",
            many=list,
        ),
    ] = ()


@dataclass(frozen=True, kw_only=True)
class RunOptions(FileOptions):
    """Those of such a command that also keeps a run folder."""

    run: Annotated[
        str | None,
        Flag(
            "DIR",
            "The folder for the summary and the report. [default: FILE.run beside --out FILE, else a new one in "
            "unfounded-runs]",
        ),
    ] = None
    no_run: Annotated[bool, Flag("", "Keep no run folder, and so no report and no copy of the rows.")] = False


@dataclass(frozen=True, kw_only=True)
class GateOptions(Options):
    heading = "Gate"

    fail_if: Annotated[
        Sequence[str], Flag("CONDITION", "Exit with 1 if, say, 'hallucination_rate>0.05'. Repeatable.", many=list)
    ] = ()
    baseline: Annotated[
        str | None, Flag("RUN", "Exit with 1 if a figure is significantly worse than in this earlier --out.")
    ] = None
    max_new: Annotated[
        int | None, Flag("N", "With --baseline: exit with 1 if more than N rows that passed there are flagged now.")
    ] = None
    min_judged: Annotated[
        float | None,
        Flag(
            "SHARE", "Exit with 1 if a smaller share of rows was judged, 0.5 to 1. [default: 0.95 with any gate flag]"
        ),
    ] = None
    min_rows: Annotated[
        int | None, Flag("N", "Exit with 1 if there are fewer rows, as when an app has dropped some.")
    ] = None
    junit: Annotated[str | None, Flag("FILE.xml", "Write the gate's checks as JUnit XML.")] = None
