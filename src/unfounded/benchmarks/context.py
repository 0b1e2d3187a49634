"""What the runner hands to a benchmark."""

import hashlib
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, Protocol, TypeVar

from unfounded.errors import InputError
from unfounded.languages import Language
from unfounded.models import Reply
from unfounded.progress import Advance

if TYPE_CHECKING:
    from unfounded.corpus import Corpus
    from unfounded.judging.judge import Judge
    from unfounded.writers import Writer

Size = Literal["quick", "standard", "paper"]
Value = TypeVar("Value")


class Memo(Protocol):
    """Keeps slow work across a resumed run. A dict is one."""

    def get(self, key: str, /) -> str | None: ...

    def __setitem__(self, key: str, value: str, /) -> None: ...


def _no_corpus() -> "Corpus":
    raise InputError("This benchmark needs a corpus. Name one with --corpus.")


@dataclass(frozen=True, kw_only=True)
class Context:
    """One benchmark's view of a run.

    Attributes:
        n: How many items to make.
        may_fall_short: The user gave no `-n`, so a small corpus may give fewer.
        judge: The user's `--judge`.
        writers: The user's `--writer`s, in `Benchmark.make_items`.
        open_corpus: Opens the corpus, which may mean a download. Use it through `corpus`.
        memo: Texts by key, which a resumed run finds again.
        advance: Reports finished items to the progress bar.
        truncated: In `Benchmark.judge`, whether this response was cut off at the token limit.
        reply: In `Benchmark.judge`, the reply that the response came in.
        follow_ups: In `Benchmark.judge`, the answers to what `Benchmark.follow_ups` asked, by the same names.
    """

    language: Language
    seed: int
    n: int
    judge: "Judge"
    size: Size = "quick"
    may_fall_short: bool = False
    truncated: bool = False
    reply: Reply = field(default=Reply(""))
    follow_ups: Mapping[str, Reply] = field(default_factory=dict)
    writers: Sequence["Writer"] = ()
    open_corpus: Callable[[], "Corpus"] = _no_corpus
    memo: Memo = field(default_factory=dict[str, str])
    advance: Advance = lambda steps: None

    @property
    def corpus(self) -> "Corpus":
        return self.open_corpus()

    @property
    def is_quick(self) -> bool:
        """Whether this is only a first look. A user who says how many items to make wants the whole protocol."""
        return self.size == "quick" and self.may_fall_short

    def seed_for(self, *labels: object) -> int:
        """A seed that depends only on the run's seed and on `labels`, in any process. It fits a signed 32 bits."""
        digest = hashlib.sha256("\0".join(map(str, [self.seed, *labels])).encode(errors="replace")).digest()
        return int.from_bytes(digest[:4]) >> 1

    def random(self, *labels: object) -> random.Random:
        """A generator of its own for each purpose, so that the order in which calls return changes no draw."""
        return random.Random(self.seed_for(*labels))

    def sample(self, values: Sequence[Value]) -> list[Value]:
        """`n` of `values`, or all if there are no more, in their order."""
        chosen = self.random("sample").sample(range(len(values)), min(self.n, len(values)))
        return [values[index] for index in sorted(chosen)]
