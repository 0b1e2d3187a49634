"""The rows of `check`, `grade`, `rag` and `validate`, in our layout or another tool's."""

from dataclasses import replace

from unfounded.options import Reading
from unfounded.tables.layouts import labels, roles
from unfounded.tables.layouts.cases import (
    BadCase,
    CheckCase,
    GradeCase,
    check_case,
    grade_case,
    labelled_case,
    rag_case,
)
from unfounded.tables.layouts.inputs import Input, Needs
from unfounded.tables.layouts.opening import Rows, open_input

GRADING = Needs(roles.GRADE, ("response", "gold", "question"), grade_case)
RAG = Needs(roles.RAG, (), rag_case, one_of=("response", "gold"), one_of_name="responses or references")


def checking(*, with_source: bool = True, with_labels: bool = False) -> Needs[CheckCase]:
    needs = Needs(roles.CHECK, ("response", "source") if with_source else ("response",), check_case)
    return replace(needs, roles=roles.VALIDATE, build=labelled_case, one_of=labels.ROLES) if with_labels else needs


__all__ = [
    "GRADING",
    "RAG",
    "BadCase",
    "CheckCase",
    "GradeCase",
    "Input",
    "Needs",
    "Reading",
    "Rows",
    "checking",
    "open_input",
]
