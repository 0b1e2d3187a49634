"""Harmonic centrality: the sum, over all other documents, of 1 / the number of links from there to this one."""

from array import array
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from unfounded.corpus.entries import normalised

EXACT_UP_TO = 10_000
SAMPLED_SOURCES = 1_024
_FURTHEST = 50  # a chain of "next page" links would otherwise cost a step for each page
_CHUNK_LINKS = 1_000_000
_SOURCES_AT_ONCE = 64  # one bit each

Numbers = NDArray[np.int64]


class LinkGraph:
    """Collects links by name, since a target may come later or never. They wait on disk, in `scratch`."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch
        self._size = 0
        self._names = array("q")  # pairs of name and document
        self._redirects = array("q")  # pairs of name and target's name
        self._links = array("q")  # pairs of document and target's name
        self._files: list[Path] = []

    def add_document(self, names: Iterable[str], links: Iterable[str]) -> None:
        for name in names:
            self._names.extend((_code(name), self._size))
        for link in links:
            self._links.extend((self._size, _code(link)))
        self._size += 1
        if len(self._links) >= 2 * _CHUNK_LINKS:
            self._spill()

    def add_redirect(self, name: str, target: str) -> None:
        self._redirects.extend((_code(name), _code(target)))

    def centrality(self, sources: int | None = None, seed: int = 0) -> NDArray[np.float64]:
        """Exact for a small graph; for a large one, or given `sources`, estimated from that many starting points."""
        chunks = list(self._resolved())
        sources = min(self._size, sources or (self._size if self._size <= EXACT_UP_TO else SAMPLED_SOURCES))
        starts = np.random.default_rng(seed).permutation(self._size)[:sources]
        direct, distant = np.zeros(self._size), np.zeros(self._size)
        for chunk in chunks:
            direct[chunk.targets] += np.diff(chunk.starts, append=len(chunk.sources))
        for first in range(0, sources if chunks else 0, _SOURCES_AT_ONCE):
            distant += self._reached_indirectly(chunks, starts[first : first + _SOURCES_AT_ONCE])
        # Direct links are counted, not sampled. Rounding lets equal documents tie, whatever the order of the sums.
        return np.round(direct + distant * self._size / sources, 6)

    def _reached_indirectly(self, chunks: list["_Chunk"], starts: Numbers) -> NDArray[np.float64]:
        """A breadth-first search from 64 documents at once: bit i of a document's word says that search i is there."""
        frontier = np.zeros(self._size, np.uint64)
        frontier[starts] = np.uint64(1) << np.arange(len(starts), dtype=np.uint64)
        seen, total = frontier.copy(), np.zeros(self._size)
        for distance in range(1, _FURTHEST + 1):
            reached = np.zeros_like(frontier)
            for chunk in chunks:
                reached[chunk.targets] |= np.bitwise_or.reduceat(frontier.take(chunk.sources), chunk.starts)
            frontier = reached & ~seen
            if not frontier.any():
                break
            seen |= frontier
            if distance > 1:
                total += np.bitwise_count(frontier) / distance
        return total

    def _spill(self) -> None:
        if self._links:
            self._files.append(self._scratch / f"links-{len(self._files)}")
            self._files[-1].write_bytes(self._links)
            self._links = array("q")

    def _resolved(self) -> Iterator["_Chunk"]:
        self._spill()
        documents = _Lookup(*_columns(self._names))
        redirects = _Lookup(*_columns(self._redirects))
        for file in self._files:
            sources, names = _columns(file.read_bytes())
            targets = documents.get(names)
            for _ in range(2):  # a dump can hold a redirect to a redirect
                lost = targets < 0
                names[lost] = redirects.get(names[lost])
                targets[lost] = documents.get(names[lost])
            kept = (targets >= 0) & (targets != sources)
            if kept.any():
                yield _Chunk(np.unique(targets[kept] << 32 | sources[kept]), file)


class _Chunk:
    """Links grouped by target, mapped from disk: those into `targets[i]` begin at `sources[starts[i]]`."""

    def __init__(self, links: Numbers, file: Path) -> None:
        targets, starts = np.unique(links >> 32, return_index=True)
        stored = file.with_suffix(".resolved")
        stored.unlink(missing_ok=True)
        stored.write_bytes(np.concatenate([targets, starts, links & 0xFFFFFFFF]).astype(np.int32).tobytes())
        mapped = np.asarray(np.memmap(stored, np.int32, "r"))
        self.targets, self.starts, self.sources = np.split(mapped, [len(targets), 2 * len(targets)])


class _Lookup:
    """A mapping of numbers, asked in bulk. The first value of a key stands; a missing key gives -1."""

    def __init__(self, keys: Numbers, values: Numbers) -> None:
        self._keys, first = np.unique(keys, return_index=True)
        self._values = values[first]

    def get(self, keys: Numbers) -> Numbers:
        if not len(self._keys):
            return np.full_like(keys, -1)
        places = np.minimum(np.searchsorted(self._keys, keys), len(self._keys) - 1)
        return np.where(self._keys[places] == keys, self._values[places], -1)


def _columns(pairs: "array[int] | bytes") -> tuple[Numbers, Numbers]:
    numbers = np.frombuffer(pairs, np.int64)
    return numbers[0::2].copy(), numbers[1::2].copy()


def _code(name: str) -> int:
    """Names compare as on a wiki, where only the first letter's case is free. A hash is never -1."""
    name = " ".join(normalised(name).replace("_", " ").split())
    return hash(name[:1].upper() + name[1:])
