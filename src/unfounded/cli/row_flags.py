"""The flags that `check`, `grade` and `validate` share."""

from typing import Annotated

import typer

FILE_HELP = "JSONL, JSON, CSV, Excel or Parquet, compressed or not; - is standard input."

Method = Annotated[
    str | None,
    typer.Option(
        "--method",
        metavar="NAME",
        help="nli, llm, qa or arcs; or a yardstick, which is no detector: bleu, rouge, bertscore or perplexity. "
        "[default: nli; llm where --judge names a model]",
    ),
]
Judge = Annotated[
    str | None,
    typer.Option("--judge", metavar="MODEL", help="A chat model, such as openai:NAME or ollama:NAME. [default: local]"),
]
Escalate = Annotated[bool, typer.Option("--escalate", help="Send the judge only what the local detector is unsure of.")]
Checkpoint = Annotated[
    str | None, typer.Option("--checkpoint", metavar="ID_OR_FOLDER", help="An NLI model, or a preset such as hhem.")
]
Threshold = Annotated[
    float | None,
    typer.Option("--threshold", metavar="RISK", help="Flag a response from this risk up. validate suggests one."),
]
Corpus = Annotated[
    str | None,
    typer.Option(
        "--corpus", metavar="PATH|NAME", help="Search these documents for evidence. Rows then need no source."
    ),
]
Lang = Annotated[str, typer.Option("--lang", metavar="CODE", help="en, ko or other. auto chooses for each row.")]
Columns = Annotated[
    list[str] | None,
    typer.Option("--columns", metavar="ROLE=COLUMN,...", help="Name your columns, as in source=docs,response=reply."),
]
Join = Annotated[
    str | None,
    typer.Option("--join", metavar="FILE", help="More columns for each row, by custom_id, source_id or id."),
]
Sheet = Annotated[str | None, typer.Option("--sheet", metavar="NAME", help="Which sheet of a workbook.")]
Encoding = Annotated[
    str | None, typer.Option("--encoding", metavar="NAME", help="The file's encoding, if it is guessed wrongly.")
]
Out = Annotated[
    str | None,
    typer.Option(
        "--out",
        metavar="FILE",
        help="Write a result for each row: .jsonl, .json, .csv, .tsv, .xlsx, or - for standard output. "
        "The same command on it resumes.",
    ),
]
Run = Annotated[
    str | None,
    typer.Option(
        "--run",
        metavar="DIR",
        help="The folder for the summary and the report. [default: OUT.run, or a new one in unfounded-runs]",
    ),
]
NoRun = Annotated[bool, typer.Option("--no-run", help="Keep no run folder, and so no copy of the rows and no report.")]
