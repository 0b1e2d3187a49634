"""Reword a response as statements that stand alone, for the methods that take one at a time."""

import re
from collections.abc import Iterable
from dataclasses import replace

from unfounded.judging.steps import markdown
from unfounded.judging.steps.statement import Statement, placed, with_trailing_citations
from unfounded.languages import Language
from unfounded.languages.patterns import THOUSANDS_SPACE
from unfounded.languages.rules.text import Piece, find_pieces
from unfounded.models.reasoning import answer_start

_SPACE = re.compile(rf"(?!{THOUSANDS_SPACE})\s")
_QUESTION_CHARACTERS = 2_000  # of its end
_LONGEST_LEAD_IN = 160
_LONGEST_TITLE_WORDS = 7
_MOST_SIGNATURE_LINES = 3


def split_response(
    response: str, question: str | None, language: Language, *, resolve_pronouns: bool = True
) -> list[Statement]:
    """The statements of a response, in order and without overlap."""
    start = answer_start(response)
    statements = [Statement(*Piece.trimmed(response, 0, start))] if start else []
    lead_in = ""
    blocks = [b for b in markdown.blocks(response, start) if any(map(str.isalnum, response[b.start : b.end]))]
    is_one_block = sum(block.kind != "layout" for block in blocks) == 1  # then "**Paris**" is an answer, not a heading
    for block in blocks:
        whole = Piece.trimmed(response, block.start, block.end)
        if block.kind in ("code", "layout"):
            statements.append(Statement(*whole))
        elif block.kind == "row":
            statements.append(_table_row(whole, block, language))
        else:
            sentences = markdown.sentences(response, whole.start, whole.end, language)
            for sentence in with_trailing_citations(response, sentences):
                statement = _read(sentence, language)
                if block.kind == "item" and lead_in and language.claims.is_fragment(statement.hypothesis):
                    statement = statement.framed(f"{lead_in} ")
                elif block.kind != "item":
                    lead_in = _as_lead_in(statement)
                is_title = (block.kind == "heading" and not is_one_block) or statement.hypothesis.endswith(":")
                if is_title and not _title_asserts(statement, language):
                    statement = replace(statement, checkable=False)
                statements.append(statement)
    statements = _with_question(_without_signature(statements, language), question, language)
    statements = _without_loose_yes_or_no(statements, language)
    return _with_referents(statements, language) if resolve_pronouns else statements


def _read(sentence: Piece, language: Language) -> Statement:
    text, rules = sentence.text, language.claims
    prose = markdown.INLINE_CODE.sub(lambda code: "`" * len(code[0]), text)  # `rows[10]` cites nothing
    cited = [*find_pieces(markdown.NUMBERED_CITATION, prose), *rules.passage_mentions(prose)]
    references = [*find_pieces(markdown.URL, text), *rules.references(text)]
    dropped = [(piece.start, piece.end) for piece in (*cited, *find_pieces(markdown.MARKUP, text))]
    dropped += [link.span(part) for link in markdown.LINK.finditer(text) for part in (1, 2)]
    origins = _without(text, range(len(text)), dropped)
    plain = _spell(text, origins)
    origins = _without(plain, origins, [(piece.start, piece.end) for piece in rules.asides(plain)])
    hypothesis = _spell(text, origins)
    # "Did you know that it closed?" asserts what is left once its opening has gone.
    asks = hypothesis.endswith(("?", "？")) and hypothesis == plain
    has_content = any(map(str.isalnum, hypothesis)) and not rules.is_small_talk(hypothesis)
    has_lost_opening = not plain.startswith(hypothesis[:20])
    return Statement(
        *sentence,
        # The capital of ß is two letters, and `origins` has a place for one.
        hypothesis=hypothesis[:1].upper()[:1] + hypothesis[1:] if has_lost_opening else hypothesis,
        origins=tuple(sentence.start + origin for origin in origins),
        checkable=has_content and not asks and not language.refusals.declines(hypothesis),
        cited=placed(cited, sentence),
        references=placed(references, sentence),
    )


def _table_row(row: Piece, block: markdown.Block, language: Language) -> Statement:
    cells = [(column, _read(cell, language)) for column, cell in block.cells if any(map(str.isalnum, cell.text))]
    parts = [
        cell.framed(f"{column}: " if column else "", "." if number == len(cells) else "; ")
        for number, (column, cell) in enumerate(cells, 1)
    ]
    return Statement(
        *row,
        hypothesis="".join(part.hypothesis for part in parts),
        origins=tuple(origin for part in parts for origin in part.origins),
        checkable=True,
        cited=tuple(marker for part in parts for marker in part.cited),
        references=tuple(reference for part in parts for reference in part.references),
    )


def _as_lead_in(statement: Statement) -> str:
    introduces = statement.checkable and statement.hypothesis.endswith(":")
    return statement.hypothesis if introduces and len(statement.hypothesis) <= _LONGEST_LEAD_IN else ""


def _title_asserts(title: Statement, language: Language) -> bool:
    """ "Opening hours" names a topic, where "The mill closed in 1988" states a fact."""
    text = title.hypothesis.rstrip(":")
    has_figure = any(map(str.isdigit, text)) and not language.claims.is_fragment(text)
    return has_figure or (len(text.split()) > _LONGEST_TITLE_WORDS and text == title.hypothesis)


def _without_signature(statements: list[Statement], language: Language) -> list[Statement]:
    """After an answer and its "Best regards,", the last few words only name who wrote."""
    rules = language.claims
    for place in reversed(range(len(statements))[-_MOST_SIGNATURE_LINES - 1 :]):
        said = statements[place].hypothesis
        if said.endswith(",") and rules.is_small_talk(said) and any(each.checkable for each in statements[:place]):
            return statements[:place] + [replace(each, checkable=False) for each in statements[place:]]
        if not rules.may_be_signature(said):
            break
    return statements


def _with_question(statements: list[Statement], question: str | None, language: Language) -> list[Statement]:
    """A response that opens with "1988." or "Yes.", or only lists names, says something only with its question."""
    asked = language.text.sentences(question[-_QUESTION_CHARACTERS:]) if question else []
    if not asked:
        return statements
    last_question = next((piece for piece in reversed(asked) if piece.text.endswith(("?", "？"))), asked[-1])
    if all(language.claims.is_small_talk(statement.hypothesis) for statement in statements):
        return [_as_yes_or_no(statement, last_question.text, language) or statement for statement in statements]
    answers = {
        index: _as_answer(statement, last_question.text, language)
        for index, statement in enumerate(statements)
        if statement.checkable
    }
    is_list = all(answer and ":" not in statements[index].hypothesis for index, answer in answers.items())
    if not is_list:  # then only the opening can be a bare answer
        answers = dict([*answers.items()][:1])
    return [answers.get(index) or statement for index, statement in enumerate(statements)]


def _as_answer(statement: Statement, question: str, language: Language) -> Statement | None:
    """What a bare answer states in reply to `question`. None for a sentence that stands alone."""
    start = language.claims.bare_answer_start(statement.hypothesis)
    if not language.claims.is_bare_answer(answer := statement.hypothesis[start:], question):
        return None
    frame = language.claims.frame_answer(question, answer)
    length = len(answer.rstrip(".! ")) if frame.keeps_answer else 0
    return statement.framed(frame.before, frame.after, keep=slice(start, start + length))


def _as_yes_or_no(talk: Statement, question: str, language: Language) -> Statement | None:
    """What "Sure." or "No, sorry." states where the response has nothing else to say. None if it is only talk."""
    for words in (talk.text.partition(",")[0], talk.hypothesis):
        frame = language.claims.frame_answer(question, words)
        if not frame.keeps_answer:
            return replace(talk.framed(frame.before, frame.after, keep=slice(0)), checkable=True)
    return None


def _without_loose_yes_or_no(statements: list[Statement], language: Language) -> list[Statement]:
    """A "No." that no question explains leaves it to the sentences beside it. Alone it stays, so as not to pass."""
    is_loose = language.claims.is_yes_or_no
    if all(is_loose(each.hypothesis) for each in statements if each.checkable):
        return statements
    return [replace(each, checkable=False) if is_loose(each.hypothesis) else each for each in statements]


def _with_referents(statements: list[Statement], language: Language) -> list[Statement]:
    """Put a name in the place of an opening pronoun, where the sentences before leave no doubt."""
    checkable = [index for index, statement in enumerate(statements) if statement.checkable]
    texts = [statements[index].hypothesis for index in checkable]
    if not any(map(language.claims.leans_on_previous, texts[1:])):
        return statements
    resolved = list(statements)
    for index, text, facts in zip(checkable, texts, language.facts.standalone(texts), strict=True):
        if facts and language.claims.leans_on_previous(text):
            pronoun, _, rest = language.facts.split(text)[0].text.partition(" ")
            referent = facts[0].text.removesuffix(f" {rest}")
            if referent not in (pronoun, facts[0].text) and text.startswith(f"{pronoun} "):
                # A subject that was left out goes before the first word, not in its place.
                kept = pronoun if referent.endswith(f" {pronoun}") else ""
                start = len(pronoun) - len(kept)
                resolved[index] = statements[index].framed(referent.removesuffix(kept), keep=slice(start, None))
    return resolved


def _without(text: str, origins: Iterable[int], spans: list[tuple[int, int]]) -> list[int]:
    """The origins of the characters of `text` that lie outside `spans`, with no doubled or outer space."""
    dropped = {position for start, end in spans for position in range(start, end)}
    kept: list[int] = []
    after_space = True
    for position, (character, origin) in enumerate(zip(text, origins, strict=True)):
        if position not in dropped and not (after_space and character.isspace()):
            kept.append(origin)
            after_space = character.isspace()
    return kept[:-1] if after_space else kept


def _spell(text: str, origins: list[int]) -> str:
    return _SPACE.sub(" ", "".join(text[origin] for origin in origins))
