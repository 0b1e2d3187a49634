"""An answer as written, cut into the sentences, list items and table rows that get a verdict each."""

import re
from dataclasses import replace

from unfounded.judging.steps import markdown
from unfounded.judging.steps.statement import Statement, placed, with_trailing_citations
from unfounded.languages import Language
from unfounded.languages.rules.text import Piece, find_pieces
from unfounded.models.reasoning import answer_start
from unfounded.records import Row

_FENCE = re.compile(r"^[ \t>]*+(?:`{3,}+|~{3,}+)(?:[\w+#-]++(?=[ \t]*+$))?", re.MULTILINE)
_JSON_SIGNS = re.compile(r'[][{}"_]')
_TEX_ESCAPE = re.compile(r"\\[()\[\]]|\\(?=[$%])|\$\$")
_IS_JSON = re.compile(r'[\s\[{]*+"[^"\n]{1,80}"\s?:')
_TELLING_MARKER = re.compile(r"(?:\[[ xX]\]|\d\d[.)]|[2-9][.)])\s+$")
_MOST_CITED = 20
_LONGEST_LEAD = 120
_CONTEXT_CHARACTERS = 200


class Beginning(Row):
    """A response that is still being written. Only its last `unjudged` characters need a verdict."""

    unjudged: int


def read_row(row: Row, language: Language) -> list[Statement]:
    """Of a `Beginning`, only the new sentences and those just before, so that a check takes no longer as it grows."""
    first = len(row.response) - row.unjudged - _CONTEXT_CHARACTERS if isinstance(row, Beginning) else -1
    return [each for each in read_answer(row.response, language, len(row.passages)) if each.end > first]


def read_answer(response: str, language: Language, passages: int = 1) -> list[Statement]:
    """In order, with spaces for markup. Only reasoning, the numbers of a list and a fence's label are left out."""
    fences = [fence.start() for fence in _FENCE.finditer(response)]
    bare = _FENCE.sub(lambda fence: " " * len(fence[0]), response)
    sentences: list[Statement] = []
    heading = lead_in = ""
    passed = 0
    blocks = markdown.blocks(bare, answer_start(response))
    is_alone = sum(block.kind == "item" for block in blocks) == 1
    for block in (_with_its_marker(each, bare, is_alone=is_alone) for each in blocks):
        whole = Piece.trimmed(bare, block.start, block.end)
        is_whole = block.kind in ("row", "layout") and len(whole.text) <= markdown.LONGEST_SENTENCE
        for piece in with_trailing_citations(
            bare, [whole] if is_whole else markdown.sentences(bare, *whole[1:], language)
        ):
            while passed < len(fences) and fences[passed] < piece.start:
                passed += 1
            sentence = _read(
                Piece(response[piece.start : piece.end], piece.start, piece.end),
                block,
                language,
                passages,
                is_fenced=passed % 2 == 1,
            )
            lead = "" if block.kind == "heading" else lead_in if block.kind != "prose" and lead_in else heading
            sentences.append(replace(sentence, lead=lead))
            said = " ".join(sentence.hypothesis.split())[-_LONGEST_LEAD:]
            if block.kind == "heading":
                heading, lead_in = said, ""
            elif said.endswith(":") or block.kind == "prose":
                lead_in = said if said.endswith(":") else ""
    return sentences


def _read(piece: Piece, block: markdown.Block, language: Language, passages: int, *, is_fenced: bool) -> Statement:
    text, rules = piece.text, language.claims
    prose = markdown.INLINE_CODE.sub(lambda code: "`" * len(code[0]), text)  # `rows[10]` cites nothing
    markers = [] if is_fenced else find_pieces(markdown.NUMBERED_CITATION, prose)
    cited = [*(each for each in markers if _may_cite(each.text, passages)), *rules.passage_mentions(prose)]
    blanked = [(mark.start, mark.end) for mark in (*cited, *find_pieces(markdown.MARKUP, text))]
    blanked += [link.span(part) for link in markdown.LINK.finditer(text) for part in (1, 2)]
    blanked += [escape.span() for escape in _TEX_ESCAPE.finditer(text)]
    if _IS_JSON.match(text):
        cited, blanked = [], [sign.span() for sign in _JSON_SIGNS.finditer(text)]
    elif block.kind in ("row", "layout"):
        blanked += [bar.span() for bar in re.finditer(r"\|", text)]
    plain = list(markdown.with_commas(text))
    for start, end in blanked:
        plain[start:end] = " " * (end - start)
    cells = [
        (cell.start - piece.start, column) for column, cell in block.cells if piece.start <= cell.start < piece.end
    ]
    return Statement(
        *piece,
        hypothesis="".join(plain) if any(map(str.isalnum, plain)) else text,
        kind=block.kind,
        columns=tuple(cells),
        cited=placed(cited, piece),
        references=() if is_fenced else placed([*find_pieces(markdown.URL, text), *rules.references(text)], piece),
        is_fenced=is_fenced,
    )


def _may_cite(marker: str, passages: int) -> bool:
    """[0, 100] and [10, 20, 30] are values."""
    numbers = re.findall(r"\d+", marker.partition("](")[0]) if marker.lstrip().startswith("[") else []
    return all(0 < int(number) <= max(passages, _MOST_CITED) for number in numbers)


def _with_its_marker(block: markdown.Block, response: str, *, is_alone: bool) -> markdown.Block:
    """A tick says something, and so does the 42 of "42. That is all."."""
    line = response.rfind("\n", max(block.start - 60, 0), block.start) + 1
    marker = _TELLING_MARKER.search(response, max(line, block.start - 8), block.start) if block.kind == "item" else None
    return block._replace(start=marker.start()) if marker and (is_alone or marker[0].startswith("[")) else block
