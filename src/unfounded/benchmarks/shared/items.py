"""Small things that benchmarks do with their items."""

from collections import deque
from collections.abc import Iterable, Iterator
from typing import TypeVar

from unfounded.records import Item

Value = TypeVar("Value")


def numbered(benchmark: str, items: Iterable[Item]) -> list[Item]:
    """`items` with the ids `<benchmark>-0001` and onwards."""
    return [item.model_copy(update={"id": f"{benchmark}-{number:04}"}) for number, item in enumerate(items, 1)]


def in_turns(groups: Iterable[Iterable[Value]]) -> Iterator[Value]:
    """The first of each group, then the second of each, and so on, until all have run out."""
    waiting = deque(map(iter, groups))
    while waiting:
        group = waiting.popleft()
        if (value := next(group, None)) is not None:
            waiting.append(group)
            yield value


def question_of(item: Item) -> str:
    """The question alone, where the prompt also holds an instruction or a document."""
    return str(item.details.get("question", item.prompt))


def is_list_of_texts(detail: object) -> bool:
    """The details of a replayed item may be anything."""
    return isinstance(detail, list) and all(isinstance(each, str) for each in detail)
