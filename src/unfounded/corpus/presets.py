"""Corpora that are fetched by name."""

import json
import os
import re
from dataclasses import dataclass

from unfounded.corpus.download import fetch, without_secrets
from unfounded.errors import DownloadError

_WIKIPEDIA = re.compile(r"wikipedia-([a-z][a-z-]{1,11})")
_SNAPSHOT = "20231101"


@dataclass(frozen=True)
class Downloads:
    """The addresses of a preset's documents, and of WikiRank's titles and scores if it is ranked by them."""

    documents: list[str]
    wikirank: tuple[str, str] | None = None


def preset_language(name: str) -> str | None:
    """The code of the preset's language, or None if there is no such preset."""
    if name in ("goodwiki", "wikipedia-simple"):
        return "en"
    return match[1] if (match := _WIKIPEDIA.fullmatch(name)) else None


def preset_downloads(name: str) -> Downloads:
    hub = (os.environ.get("HF_ENDPOINT") or "https://huggingface.co").rstrip("/")
    if name == "goodwiki":
        wikirank = (os.environ.get("UNFOUNDED_WIKIRANK_URL") or "https://wikirank-2024.di.unimi.it").rstrip("/")
        return Downloads(
            [f"{hub}/datasets/euirim/goodwiki/resolve/main/09_04_2023_v1.parquet"],
            (f"{wikirank}/enwiki-2024.titles", f"{wikirank}/rank/enwiki-2024-h.txt"),
        )
    listing = f"{hub}/api/datasets/wikimedia/wikipedia/tree/main/{_SNAPSHOT}.{name.removeprefix('wikipedia-')}"
    try:
        paths = sorted(file["path"] for file in json.loads(fetch(listing)[0]) if file["path"].endswith(".parquet"))
    except (ValueError, TypeError, KeyError, AttributeError):
        paths = []
    if not paths:
        raise DownloadError(
            f"{without_secrets(listing)} lists no Parquet files. Check HF_ENDPOINT and the language's code."
        )
    return Downloads([f"{hub}/datasets/wikimedia/wikipedia/resolve/main/{path}" for path in paths])
