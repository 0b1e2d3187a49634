"""What a command gets from one row of a user's file."""

from typing import Any, NamedTuple

from unfounded.records import Failure, Message, RagRow, Row
from unfounded.tables.cells import as_list, as_meant, as_structure, is_null, naming
from unfounded.tables.layouts.chat import NOT_MESSAGES, conversation_of, exchange_fields, request_messages
from unfounded.tables.layouts.columns import Fields
from unfounded.tables.layouts.labels import Labels, labels_of
from unfounded.tables.layouts.sources import make_row, question_of, response_of, text_of

RowId = str | int | None


class CheckCase(NamedTuple):
    """`refused` is true where the log itself marks the response as a refusal.

    Where there are `messages`, they are what is checked, and `row` has their last reply.
    """

    id: RowId
    row: Row
    refused: bool = False
    labels: Labels = Labels()
    messages: tuple[Message, ...] = ()

    def only_last(self) -> "CheckCase":
        """Earlier turns have been said already, and the assistant's own words are no evidence."""
        kept = [each._replace(is_judged=False) for each in self.messages[:-1] if each.role != "assistant"]
        return self._replace(messages=(*kept, *self.messages[-1:]))


class GradeCase(NamedTuple):
    id: RowId
    question: str
    gold: list[str]
    response: str
    refused: bool = False


class BadCase(NamedTuple):
    """A row that cannot be judged. The failure's message names the line too."""

    id: RowId
    line: int
    failure: Failure


def check_case(row_id: RowId, fields: Fields) -> CheckCase:
    messages = conversation_of(fields)
    replies = [each.text for each in messages if each.role == "assistant"] or [""]
    response = replies[-1] if messages else fields["response"]
    row = make_row(response, fields.get("source"), fields.get("question"), row_id)
    return CheckCase(row_id, row, bool(fields.get("refused")), messages=messages)


def conversation_case(messages: Any, tools: Any, response: Any, source: Any) -> CheckCase:
    """From Python. A `response` comes after all the messages."""
    if not isinstance(messages, list | tuple) or not messages:
        raise ValueError(NOT_MESSAGES)
    reply = [] if response is None else [{"role": "assistant", "content": response}]
    read = request_messages({"messages": [*messages, *reply], "tools": tools})
    return check_case(None, exchange_fields(read) | {"messages": read} | ({} if source is None else {"source": source}))


def labelled_case(row_id: RowId, fields: Fields) -> CheckCase:
    case = check_case(row_id, fields)
    return case._replace(labels=labels_of(fields, case.row.response))


def rag_case(row_id: RowId, fields: Fields) -> RagRow:
    """A null is an input that is missing. An empty list of passages is a search that found nothing."""
    given = {role: value for role, value in fields.items() if not is_null(value)}
    row = make_row(given.get("response", ""), given.get("source"), given.get("question"))
    references = _gold(given["gold"], row.response) if "gold" in given else []
    if not (row.question or row.response.strip() or row.passages or references or fields.get("refused")):
        # Such as a note beneath a spreadsheet's table, which must not be blamed on retrieval.
        raise ValueError("No metric applies: the row has no question, response, contexts or reference. Remove it.")
    has_an_answer_to_score = "response" in given and ("source" in given or row.question)
    has_a_search_to_score = "source" in given and references
    if not (has_an_answer_to_score or has_a_search_to_score):
        raise ValueError(
            "No metric applies. Give a response with its contexts or its question, or contexts with a reference."
        )
    return RagRow(
        id=row_id,
        question=row.question,
        response=row.response if "response" in given else None,
        passages=row.passages if "source" in given else None,
        references=tuple(references),
        refused=bool(fields.get("refused")),
    )


def grade_case(row_id: RowId, fields: Fields) -> GradeCase:
    question, response = question_of(fields["question"]), response_of(fields["response"])
    gold = _gold(fields["gold"], response)
    if not gold:
        raise ValueError("The gold answer is empty. Give at least one.")
    return GradeCase(row_id, question, gold, response, bool(fields.get("refused")))


def _gold(value: Any, response: str) -> list[str]:
    with naming("The gold"):
        written = _gold_answers(value)
        answers = list(map(as_meant, written))
    # A response may spell a figure as the gold does: 4,5.
    figures = [each for each, meant in zip(written, answers, strict=True) if isinstance(each, str) and each != meant]
    answers += [figure for figure in figures if figure.strip() in response]
    return [text for answer in answers if (text := text_of("gold", answer).strip())]


def _gold_answers(value: Any) -> list[Any]:
    """Besides text and lists: SQuAD's records with `text`, and TriviaQA's with `value` and `aliases`."""
    value = as_structure(value)
    answers = []
    for each in as_list(sorted(value) if isinstance(value, set | frozenset) else value):
        if isinstance(each, dict) and each.keys() & {"text", "value", "aliases"}:
            answers += [answer for key in ("text", "value", "aliases") for answer in as_list(each.get(key))]
        else:
            answers += each if isinstance(each, list | tuple) else [each]
    return answers
