"""Drawing items from a corpus, evenly over its difficulty bins, and replacing those that are rejected."""

import asyncio
import json
import math
from bisect import bisect_right
from collections import Counter, deque
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

from unfounded import loop, progress
from unfounded.benchmarks.context import Context
from unfounded.benchmarks.shared.items import in_turns, numbered
from unfounded.errors import InputError
from unfounded.languages.rules.questions import ANSWER_TYPES, AnswerType
from unfounded.records import Failure, Item
from unfounded.writers import Rejection, Writer, Written
from unfounded.writers.base import OTHER_LANGUAGE, ClosedBook

if TYPE_CHECKING:
    from unfounded.corpus import Document, Section

ALL_BINS = range(10)

_TRIES_PER_SECTION = 2
_REVISITS = 8  # rounds of further questions about the same sections
_FOREIGN_TRIES = 50  # fewer may be chance, in a corpus of two languages
_WAVE = 250  # documents visited together; a constant, so that concurrency does not change the draw
_VISITS_PER_DATE = 2
_DATES_GROW_SLOWER = 4  # times, or they would take up all that the rare types leave
_BARREN_VISITS = 40
_VISITS_WITHOUT_A_WRITER = 16  # at a time


class _Patience(NamedTuple):
    sections_per_visit: int
    rejections_per_item: int


# The local writer turns most sections down by rules, at no cost. A chat model is paid for each.
_WHEN_FREE = _Patience(sections_per_visit=12, rejections_per_item=1000)
_WHEN_PAID = _Patience(sections_per_visit=2, rejections_per_item=25)


class Source(NamedTuple):
    """What to write one item from. `wanted` has the types of answer that there is still room for."""

    document: "Document"
    section: "Section"
    seed: int
    wanted: tuple[AnswerType, ...] = ANSWER_TYPES

    async def short_question(self, context: Context, *, is_closed_book: bool = False) -> Written:
        closed_book = ClosedBook(context.corpus, self.wanted) if is_closed_book else None
        return await self._writer(context).short_question(self.document, self.section, self.seed, closed_book)

    async def long_question(self, context: Context) -> Written:
        return await self._writer(context).long_question(self.document, self.section, self.seed)

    def item(
        self,
        benchmark: str,
        prompt: str,
        *,
        gold: list[str] | None = None,
        reference: str | None = None,
        **details: Any,
    ) -> Item:
        """An item with this document's title, difficulty and credit. `draw_items` gives it its id."""
        return Item(
            id="",
            benchmark=benchmark,
            prompt=prompt,
            gold=gold,
            reference=reference,
            title=self.document.title,
            difficulty=self.document.difficulty,
            details=credit(self.document) | details,
        )

    def _writer(self, context: Context) -> Writer:
        """Several writers share the work at random."""
        return context.writers[self.seed % len(context.writers)]


def credit(document: "Document") -> dict[str, object]:
    """For `Item.details`: an item quotes its document, whose licence may ask for attribution."""
    known = {"url": document.url, "revision": document.revision, "licence": document.licence}
    return {name: value for name, value in known.items() if value}


Write = Callable[[Source], Awaitable[Item | Rejection | Failure]]
Cut = Callable[["Document"], Sequence["Section"]]


async def draw_items(
    context: Context,
    benchmark: str,
    write: Write,
    *,
    bins: Sequence[int] = ALL_BINS,
    sections: Cut = lambda document: document.sections,
    revisit: bool = False,
    balance: bool = False,
    last_resort: Write | None = None,
    enough: int | None = None,
) -> list[Item]:
    """`context.n` items with distinct prompts, spread evenly over `bins` if the corpus has difficulty.

    Every document of a bin is tried before any gives a second item. A bin that runs dry hands its share to its
    neighbours. The items are numbered here, so `write` may leave `id` empty. What it returns is kept for a resumed run.

    Args:
        context: The corpus, the writers and the seed.
        benchmark: Its id, for the items' ids and for messages.
        write: Makes one item from one section.
        bins: The difficulties to draw from.
        sections: Cuts a document into the pieces that items are written from.
        balance: Spread the local writer's items evenly over the `answer_type` in their details, as far as may be.
        revisit: Once the corpus has run out, ask its sections for more items, with other gold answers.
        last_resort: Once the corpus has run out, makes items from the sections that `write` turned down.
        enough: Fewer items that will do, if the corpus has no more.
    """
    drawing = _Drawing(context, benchmark, write, bins, sections, enough or context.n)
    return numbered(benchmark, await drawing.run(_REVISITS if revisit else 0, last_resort, balance=balance))


@contextmanager
def as_part_of(benchmark: str, n: int, needed: Callable[[int], int]) -> Iterator[None]:
    """Where a run of `n` items has `needed(n)` drawn, a corpus that is too small is reported in the run's numbers."""
    try:
        yield
    except _TooSmall as error:
        most = bisect_right(range(1, n), error.most, key=needed) if error.most else 0
        raise _TooSmall(error.corpus, benchmark, error.cause, n, most) from None


class _TooSmall(InputError):
    def __init__(self, corpus: str, benchmark: str, cause: str, n: int, most: int) -> None:
        self.corpus, self.cause, self.most = corpus, cause, most
        fewer = f", or ask for fewer items with -n ({most:,} at most)" if most else ""
        super().__init__(
            f"The corpus {corpus} is too small for {n:,} {benchmark} items: {cause}. Use a larger --corpus{fewer}."
        )


def difficulty_notes(items: Sequence[Item], bins: Sequence[int] = ALL_BINS) -> list[str]:
    """What `Benchmark.notes` should say when drawn items are not spread as the protocol asks."""
    counts = Counter(item.difficulty for item in items)
    if set(counts) == {None}:
        return ["Difficulty is unknown: the corpus has neither links between its documents nor a score for them."]
    if short := [str(number) for number in bins if counts[number] < len(items) // len(bins)]:
        return [
            f"The items are not spread evenly over difficulty (too few in bin {', '.join(short)}), "
            "so the overall figures lean towards the other bins."
        ]
    return []


@dataclass
class _Bin:
    difficulty: int | None
    documents: deque[int]
    quota: int = 0
    fruitful: dict[int, list[int]] = field(default_factory=dict)  # document: its sections that gave an item
    items: list[Item] = field(default_factory=list)

    @property
    def missing(self) -> int:
        return self.quota - len(self.items)


class _Drawing:
    def __init__(
        self, context: Context, benchmark: str, write: Write, bins: Sequence[int], sections: Cut, enough: int
    ) -> None:
        self._enough = enough
        self._context = context
        self._sections = sections
        self._corpus = context.corpus
        self._benchmark = benchmark
        self._write = write
        self._bins = self._shared_out(bins)
        self._untried: dict[int, deque[tuple[int, int]]] = {}  # document: (section, attempt)
        self._prompts: set[str] = set()
        self._answers: set[tuple[int, str]] = set()  # a document, and a gold answer that it gave
        self._facts: set[tuple[str, str]] = set()
        self._rejections: Counter[str] = Counter()
        writer_slots = 2 * sum(writer.concurrency for writer in context.writers)
        self._slots = asyncio.Semaphore(writer_slots or _VISITS_WITHOUT_A_WRITER)
        self._patience = _WHEN_PAID if any(writer.model for writer in context.writers) else _WHEN_FREE
        self._is_balanced = False
        self._types: Counter[str] = Counter()
        self._slack = self._barren_visits = 0
        self._memo_prefix = json.dumps(
            [benchmark, self._corpus.fingerprint, [writer.signature for writer in context.writers]], sort_keys=True
        )

    async def run(self, revisits: int, last_resort: Write | None, *, balance: bool) -> list[Item]:
        self._is_balanced = balance and self._patience is _WHEN_FREE  # a chat writer is too dear to turn down
        if not self._context.may_fall_short:
            self._require_enough_sections(1 + revisits)
        await self._draw(is_revisit=False)
        for round_ in range(1, revisits + 1):
            before = len(self._prompts)
            self._reopen(attempt=_TRIES_PER_SECTION + round_)
            await self._draw(is_revisit=True)
            if len(self._prompts) == before:
                break
        if last_resort and len(self._prompts) < self._context.n:
            self._fall_back_on(last_resort)
            await self._draw(is_revisit=False)
        self._require_enough_items()
        # Bins take turns, so that a run which stops early has still seen them all.
        return list(in_turns(bin_.items for bin_ in self._bins))

    async def _draw(self, is_revisit: bool) -> None:
        """Until there are enough items, or no section is left to try."""
        while len(self._prompts) < self._context.n and any(bin_.documents for bin_ in self._bins):
            wave = self._next_wave()
            items = await loop.gather(self._visit(*visit, len(wave)) for visit in wave)
            for (bin_, document), item in zip(wave, items, strict=True):
                if self._untried[document]:
                    bin_.documents.append(document)
                if item is not None:
                    self._take(bin_, document, item, is_revisit)
            self._barren_visits = 0 if any(items) else self._barren_visits + len(wave)
            if self._barren_visits >= _BARREN_VISITS:
                self._slack, self._barren_visits = self._slack + math.ceil(self._context.n / 100), 0
            self._require_progress()

    def _reopen(self, attempt: int) -> None:
        for bin_ in self._bins:
            documents = sorted(bin_.fruitful)
            self._context.random(self._benchmark, "revisit", bin_.difficulty, attempt).shuffle(documents)
            bin_.documents = deque(documents)
            for document in documents:
                self._untried[document] = deque((index, attempt) for index in bin_.fruitful[document])

    def _fall_back_on(self, write: Write) -> None:
        """Give each section that gave no item one more try."""
        self._write, self._patience = write, _WHEN_FREE
        self._memo_prefix += " last resort"
        for bin_ in self._bins:
            documents = sorted(self._corpus.document_ids(bin_.difficulty))
            self._context.random(self._benchmark, "last resort", bin_.difficulty).shuffle(documents)
            bin_.documents = deque(documents)
            for document in documents:
                indexes = range(len(self._sections(self._corpus.document(document))))
                unused = [index for index in indexes if index not in bin_.fruitful.get(document, ())]
                self._untried[document] = deque((index, _TRIES_PER_SECTION) for index in unused)

    def _shared_out(self, difficulties: Sequence[int]) -> list[_Bin]:
        wanted: Sequence[int | None] = difficulties if self._corpus.has_difficulty else [None]
        bins = []
        for difficulty in wanted:
            if documents := sorted(self._corpus.document_ids(difficulty)):
                self._context.random(self._benchmark, "documents", difficulty).shuffle(documents)
                bins.append(_Bin(difficulty, deque(documents)))
        if not bins:
            raise self._too_small(f"it has no document of difficulty {difficulties[0]} to {difficulties[-1]}", 0)
        each, spare = divmod(self._context.n, len(bins))
        for place, bin_ in enumerate(self._context.random(self._benchmark, "spare").sample(bins, len(bins))):
            bin_.quota = each + (place < spare)
        return bins

    def _require_enough_sections(self, items_per_section: int) -> None:
        documents = [document for bin_ in self._bins for document in bin_.documents]
        if len(documents) * items_per_section >= self._enough:
            return
        most = items_per_section * sum(len(self._sections(self._corpus.document(each))) for each in documents)
        if most < self._enough:
            raise self._too_small(f"it has only {len(documents):,} usable documents", most)

    def _require_enough_items(self) -> None:
        made, wanted = len(self._prompts), self._context.n
        if made >= self._enough:
            return
        if not (made and self._context.may_fall_short):
            raise self._too_small(f"it gave only {made:,} sound items ({self._why_rejected()})", made)
        progress.note(f"The corpus {self._corpus.name} gave only {made:,} of {wanted:,} {self._benchmark} items.")

    def _next_wave(self) -> list[tuple[_Bin, int]]:
        open_bins = [bin_ for bin_ in self._bins if bin_.documents]
        for dry in (bin_ for bin_ in self._bins if not bin_.documents):
            while dry.missing:
                heir = min(open_bins, key=lambda b: (b.quota, abs((b.difficulty or 0) - (dry.difficulty or 0))))
                heir.quota += 1
                dry.quota -= 1
        most = _WAVE // len(self._bins)
        return [
            (bin_, bin_.documents.popleft())
            for bin_ in open_bins
            for _ in range(min(bin_.missing, len(bin_.documents), most))
        ]

    def _wanted(self, document_id: int, visits: int) -> tuple[AnswerType, ...]:
        """The types of answer that have not had their share. The shares grow while the corpus gives none of them."""
        if not self._is_balanced:
            return ANSWER_TYPES
        share = math.ceil(self._context.n / len(ANSWER_TYPES))
        slacks = dict.fromkeys(ANSWER_TYPES, self._slack) | {"date": self._slack // _DATES_GROW_SLOWER}
        rooms = {each: share + slacks[each] - self._types[each] for each in ANSWER_TYPES}
        chance = self._context.random(self._benchmark, "types", document_id)
        if chance.random() * visits > _VISITS_PER_DATE * rooms["date"]:
            rooms["date"] = 0  # many documents are visited at once, and most could give one
        wanted = [each for each, room in rooms.items() if room > 0]
        return tuple(sorted(wanted, key=lambda each: (self._types[each], each in ("date", "place"), chance.random())))

    async def _visit(self, bin_: _Bin, document_id: int, visits: int) -> Item | None:
        """Try the document's sections in a seeded order, until one gives an item."""
        async with self._slots:
            document = self._corpus.document(document_id)
            sections = self._sections(document)
            if document_id not in self._untried:
                order = list(range(len(sections)))
                self._context.random(self._benchmark, "sections", document_id).shuffle(order)
                self._untried[document_id] = deque((index, 1) for index in order)
            untried, wanted = self._untried[document_id], self._wanted(document_id, visits)
            for _ in range(min(len(untried), self._patience.sections_per_visit)):
                index, attempt = untried.popleft()
                seed = self._context.seed_for(self._benchmark, document_id, index, attempt)
                source = Source(document, sections[index], seed, wanted if attempt == 1 else ANSWER_TYPES)
                outcome = await self._outcome(source, index)
                if isinstance(outcome, Item):
                    if attempt <= _TRIES_PER_SECTION:
                        bin_.fruitful.setdefault(document_id, []).append(index)
                    self._context.advance(1)
                    return outcome
                self._rejections[outcome.reason] += 1
                if attempt < _TRIES_PER_SECTION:
                    untried.append((index, attempt + 1))
        return None

    async def _outcome(self, source: Source, section: int) -> Item | Rejection:
        key = f"{self._memo_prefix} {source.document.id} {section} {source.seed}"
        key += f" {source.wanted}" * (source.wanted != ANSWER_TYPES)
        if (stored := self._context.memo.get(key)) is not None:
            fields = json.loads(stored)
            return Item(**fields) if "prompt" in fields else Rejection(**fields)
        outcome = await self._write(source)
        if isinstance(outcome, Failure):
            return Rejection(reason=f"{outcome.kind} failure")
        self._context.memo[key] = json.dumps(outcome.model_dump(mode="json"))
        return outcome

    def _take(self, bin_: _Bin, document: int, item: Item, is_revisit: bool) -> None:
        answers = {(document, gold.casefold()) for gold in item.gold or []}
        # A corpus may hold one text under two titles.
        facts = {(item.reference, gold) for gold in item.gold or [] if item.reference}
        if item.prompt.casefold() in self._prompts or facts & self._facts or (is_revisit and answers & self._answers):
            self._rejections["repeated"] += 1
            self._context.advance(-1)
        else:
            self._prompts.add(item.prompt.casefold())
            self._answers |= answers
            self._facts |= facts
            self._types[item.details.get("answer_type", "")] += 1
            bin_.items.append(item)

    def _require_progress(self) -> None:
        """Stop a writer that gives next to nothing, before it has been through a large corpus."""
        made, rejected = len(self._prompts), self._rejections.total()
        is_sure = rejected >= _FOREIGN_TRIES or not any(bin_.documents for bin_ in self._bins)
        if not made and is_sure and set(self._rejections) == {OTHER_LANGUAGE}:
            name = self._context.language.name
            raise InputError(
                f"{self._benchmark}: the corpus {self._corpus.name} is not in {name}, and the local writer cannot "
                f"translate. Give --writer MODEL, or a --corpus in {name}."
            )
        if made < self._context.n and rejected > self._patience.rejections_per_item * (made + 2):
            raise InputError(
                f"{self._benchmark}: the writer gave {made:,} sound items in {made + rejected:,} tries "
                f"({self._why_rejected()}). Use another --writer, or a corpus of factual {self._context.language.name} "
                "prose."
            )

    def _why_rejected(self) -> str:
        commonest = self._rejections.most_common(3)
        reasons = ", ".join(f"{reason.replace('_', ' ')} {count:,}" for reason, count in commonest)
        return f"rejected: {reasons or 'none'}"

    def _too_small(self, cause: str, most: int) -> InputError:
        return _TooSmall(self._corpus.name, self._benchmark, cause, self._context.n, most)
