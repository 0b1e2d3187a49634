"""The flags that several commands share. A field has the name of the library's option that it sets."""

from dataclasses import dataclass
from typing import Annotated, Any

from typer import Argument, Option

from unfounded.cli.flag_groups import FlagGroup
from unfounded.errors import InputError

FORMATS = "JSONL, JSON, CSV, Excel or Parquet, compressed or not; - is standard input."

FinishedRun = Annotated[
    str, Argument(metavar="RUN", help="The --out of a bench, check or rag command, or the folder of its report.")
]
Judge = Annotated[
    str,
    Option(
        "--judge",
        metavar="MODEL",
        help="local (small models on this machine), or a chat model such as openai:NAME or ollama:NAME.",
    ),
]
Fast = Annotated[bool, Option("--fast", help="Use the base-size encoder in place of the large one.")]
RowLanguage = Annotated[
    str, Option("--lang", metavar="CODE", help="The rows' language: en, ko or other. auto chooses for each row.")
]
DryRun = Annotated[bool, Option("--dry-run", help="Estimate the calls and tokens, and make none.")]


@dataclass(frozen=True)
class ItemFlags(FlagGroup):
    heading = "Items"

    only: Annotated[
        list[str] | None,
        Option(
            "--only",
            metavar="ID,ID",
            help="Benchmarks or groups, such as precise-wiki-qa or extrinsic. bench --list names them. [default: all]",
        ),
    ] = None
    corpus: Annotated[
        str | None,
        Option(
            "--corpus",
            metavar="PATH|NAME",
            help="The documents to draw from: a file, a folder, or a name from corpus add. [default: the starter "
            "corpus at size quick, else GoodWiki, or Korean Wikipedia for ko, downloaded once]",
        ),
    ] = None
    data: Annotated[
        str | None,
        Option(
            "--data",
            metavar="PATH|official",
            help="A benchmark's official files, in place of fresh items. 'official' downloads them.",
        ),
    ] = None
    lang: Annotated[
        str | None, Option("--lang", metavar="CODE", help="The items' language: en or ko. [default: en]")
    ] = None
    writer: Annotated[
        list[str] | None,
        Option(
            "--writer",
            metavar="MODEL",
            help="Who writes the items: local or a chat model. Repeatable. [default: local]",
        ),
    ] = None
    size: Annotated[
        str | None,
        Option(
            "--size",
            metavar="quick|standard|paper",
            help="How many items. bench --list has the numbers. [default: quick]",
        ),
    ] = None
    n: Annotated[int | None, Option("-n", metavar="N", help="Items per benchmark, in place of the size's.")] = None
    seed: Annotated[
        int | None,
        Option("--seed", metavar="N", help="The same seed gives the same items. [default: a fresh one, recorded]"),
    ] = None
    settings: Annotated[
        list[str] | None,
        Option("--set", metavar="NAME=VALUE", help="A benchmark's own setting, from bench --list. Repeatable."),
    ] = None
    cot: Annotated[bool, Option("--cot", help="PRISM: ask for reasoning before the answer. As --set cot=true.")] = False

    def as_options(self) -> dict[str, Any]:
        """Keyword arguments for `BenchOptions`."""
        settings = _assignments(self.settings or []) | ({"cot": "true"} if self.cot else {})
        options = vars(self) | {"only": self.only or None, "writer": self.writer or "local", "settings": settings}
        del options["cot"]
        return options


def _assignments(texts: list[str]) -> dict[str, str | list[str]]:
    """A name that is given several times gets a list."""
    values: dict[str, list[str]] = {}
    for text in texts:
        name, equals, value = text.partition("=")
        if not equals or not name.strip():
            raise InputError(f"--set needs NAME=VALUE, such as k=16, and got {text!r}.")
        values.setdefault(name.strip(), []).append(value)
    return {name: given[0] if len(given) == 1 else given for name, given in values.items()}


@dataclass(frozen=True)
class MethodFlags(FlagGroup):
    heading = "Method"

    method: Annotated[
        str | None,
        Option(
            "--method",
            metavar="NAME",
            help="The detector: nli, llm, qa or arcs. bleu, rouge, bertscore and perplexity are only yardsticks to "
            "compare with. [default: nli; llm where --judge names a chat model]",
        ),
    ] = None
    judge: Judge = "local"
    fast: Fast = False
    escalate: Annotated[
        bool, Option("--escalate", help="Send the judge only the claims that the local detector is unsure of.")
    ] = False
    checkpoint: Annotated[
        str | None,
        Option(
            "--checkpoint",
            metavar="ID_OR_FOLDER",
            help="Another model for the local detector, or a preset such as hhem.",
        ),
    ] = None
    threshold: Annotated[
        float | None,
        Option(
            "--threshold",
            metavar="RISK",
            help="Flag a response from this risk up, 0 to 1. validate suggests one. [default: the method's own]",
        ),
    ] = None
    lang: RowLanguage = "auto"


@dataclass(frozen=True)
class CheckFlags(MethodFlags):
    corpus: Annotated[
        str | None,
        Option("--corpus", metavar="PATH|NAME", help="Search these documents for evidence. Rows then need no source."),
    ] = None


@dataclass(frozen=True)
class ConnectionFlags(FlagGroup):
    heading = "Calls to chat models"

    concurrency: Annotated[
        int | None,
        Option("--concurrency", metavar="N", help="Calls in flight at once, for each model. [default: by provider]"),
    ] = None
    rpm: Annotated[float | None, Option("--rpm", metavar="N", help="Most requests a minute, for each model.")] = None
    timeout: Annotated[
        float | None,
        Option("--timeout", metavar="SECONDS", help="How long to wait for a reply. [default: 60 + 1 per 4 tokens]"),
    ] = None
    send_key: Annotated[
        bool, Option("--send-key", help="Send the provider's API key to the servers that you name with @URL.")
    ] = False


@dataclass(frozen=True)
class CallFlags(ConnectionFlags):
    """For a command that comes to an end, as `serve` does not."""

    max_calls: Annotated[
        int | None, Option("--max-calls", metavar="N", help="Stop after this many new calls, of all models together.")
    ] = None
    replay: Annotated[
        str | None,
        Option(
            "--replay", metavar="RUN", help="Work offline: take every chat model's answers from this earlier --out."
        ),
    ] = None


@dataclass(frozen=True)
class ClusterFlags(FlagGroup):
    heading = "Cluster"

    scheduler: Annotated[
        str | None,
        Option("--scheduler", metavar="ADDRESS", help="Judge on the Dask cluster at this address or scheduler file."),
    ] = None
    workers: Annotated[
        int | None, Option("--workers", metavar="N", help="Judge on a new cluster of N processes on this machine.")
    ] = None


@dataclass(frozen=True)
class GateFlags(FlagGroup):
    heading = "Gate"

    fail_if: Annotated[
        list[str] | None,
        Option("--fail-if", metavar="CONDITION", help="Exit with 1 if, say, 'hallucination_rate>0.05'. Repeatable."),
    ] = None
    baseline: Annotated[
        str | None,
        Option(
            "--baseline",
            metavar="RUN",
            help="Exit with 1 if a figure is significantly worse than in this earlier --out.",
        ),
    ] = None
    min_judged: Annotated[
        float | None,
        Option(
            "--min-judged",
            metavar="SHARE",
            help="Exit with 1 if a smaller share of rows was judged, 0.5 to 1. [default: 0.95 with any gate flag]",
        ),
    ] = None
    min_rows: Annotated[
        int | None,
        Option("--min-rows", metavar="N", help="Exit with 1 if there are fewer rows, as when an app has dropped some."),
    ] = None
    junit: Annotated[
        str | None, Option("--junit", metavar="FILE.xml", help="Write the gate's checks as JUnit XML.")
    ] = None


@dataclass(frozen=True)
class ReadingFlags(FlagGroup):
    heading = "Reading the file"

    columns: Annotated[
        list[str] | None,
        Option(
            "--columns",
            metavar="ROLE=COLUMN,...",
            help="Name your columns, as in 'source=KB text,response=Bot reply'. The roles are id, question, response "
            "and source, and gold for grade and rag. [default: recognised by name]",
        ),
    ] = None
    join: Annotated[
        str | None,
        Option(
            "--join", metavar="FILE", help="A second file with more columns, matched by custom_id, source_id or id."
        ),
    ] = None
    sheet: Annotated[str | None, Option("--sheet", metavar="NAME", help="Which sheet of a workbook.")] = None
    encoding: Annotated[
        str | None,
        Option("--encoding", metavar="NAME", help="The file's encoding, such as cp1252. [default: detected]"),
    ] = None

    def as_options(self) -> dict[str, Any]:
        """Keyword arguments for `Reading`."""
        return vars(self) | {"columns": ",".join(self.columns or [])}


@dataclass(frozen=True)
class FileFlags(FlagGroup):
    """For a command that gives a result for each row of a file."""

    reading: ReadingFlags
    cluster: ClusterFlags
    out: Annotated[
        str | None,
        Option(
            "--out",
            metavar="FILE",
            help="Write a result for each row: .jsonl, .json, .csv, .tsv, .xlsx, or - for standard output. "
            "After an interruption, the same command resumes. [default: show them]",
        ),
    ] = None


@dataclass(frozen=True)
class RunFlags(FileFlags):
    """For such a command that also keeps a run folder."""

    run: Annotated[
        str | None,
        Option(
            "--run",
            metavar="DIR",
            help="The folder for the summary and the report. [default: FILE.run beside --out FILE, else a new one in "
            "unfounded-runs]",
        ),
    ] = None
    no_run: Annotated[
        bool, Option("--no-run", help="Keep no run folder, and so no report and no copy of the rows.")
    ] = False
