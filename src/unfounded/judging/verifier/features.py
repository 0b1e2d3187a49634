"""All the rules' marks on an answer, as a row of numbers for each token."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from unfounded.encoders.runtime import Floats
from unfounded.judging.verifier.figure_marks import FigureMarker
from unfounded.judging.verifier.marks import Mark
from unfounded.judging.verifier.table_marks import MOST_ROWS, Table
from unfounded.judging.verifier.windows import Layout, Window
from unfounded.judging.verifier.word_marks import word_marks

_MOST_TABLES = 2


def mark_sentences(layout: Layout, earlier: Layout | None = None) -> list[list[Mark]]:
    """`earlier` has the replies before this one, on whose results its calculations may build."""
    source, shown, figures = layout.source, layout.shown, FigureMarker(layout)
    table_at = cache(lambda key: Table([source.units[row] for row in source.tables[key]], source.language))
    found = []
    for place, sentence in enumerate(layout.sentences):
        units = (source.units[number] for number in (*layout.selections[place].quoted, *shown[place]))
        keys = list(dict.fromkeys((unit.passage, unit.table) for unit in units if unit.table is not None))
        tables = [table_at(key) for key in keys[:_MOST_TABLES] if 1 < len(source.tables[key]) <= MOST_ROWS]
        marks = [*word_marks(layout, place, shown[place]), *figures.marks(place, shown[place])]
        context = f"{layout.question} {sentence.lead}"
        found.append(marks + [mark for table in tables for mark in table.marks(sentence.hypothesis, context)])
    for place, marks in figures.derivations(earlier):
        found[place] += marks
    return found


def mark_matrix(window: Window, marks: Sequence[Sequence[Mark]], names: Sequence[str]) -> Floats:
    """[token, name]. A tagger knows the marks by name, so one that it was not fitted on is left out."""
    columns = {name: column for column, name in enumerate(names)}
    _, sentences, starts, ends = np.array(window.tokens).T
    matrix = np.zeros((len(window.tokens), len(names)), np.float32)
    for place in dict.fromkeys(sentences.tolist()):
        rows = np.flatnonzero(sentences == place)
        for start, end, name, value in marks[place]:
            if name in columns:
                inside = rows[(starts[rows] < end) & (ends[rows] > start)]
                matrix[inside, columns[name]] = np.maximum(matrix[inside, columns[name]], value)
    return matrix
