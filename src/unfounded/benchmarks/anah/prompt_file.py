"""The prompts that the ANAH-v2 model was tuned on, read from its authors' `anahv2_prompt.py` without running it."""

import ast
import hashlib
import warnings
from collections.abc import Mapping
from typing import Literal

from unfounded.errors import InputError
from unfounded.tables import read_text

Step = Literal["fact", "reference", "verdict"]

_FUNCTIONS: dict[Step, str] = {
    "fact": "fact_check_prompt",
    "reference": "reference_check_prompt",
    "verdict": "hallucination_check_prompt",
}
_MOST_CHARACTERS = 200_000
_MOST_PROMPT_CHARACTERS = 50_000_000
_ADVICE = "Give --set judge-prompts the file eval/anah_v2/anahv2_prompt.py of github.com/open-compass/ANAH."


class PromptFile:
    """Its functions may only name texts, fill in f-strings, and choose between them by a comparison."""

    def __init__(self, path: str) -> None:
        self._path = path
        source = read_text(path)
        if len(source) > _MOST_CHARACTERS:
            raise InputError(f"{path} is longer than the limit of {_MOST_CHARACTERS:,} characters. {_ADVICE}")
        try:
            with warnings.catch_warnings(action="ignore"):  # of unknown escapes
                module = ast.parse(source)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            raise InputError(f"{path} cannot be read as Python: {error}. {_ADVICE}") from error
        self._functions = {node.name: node for node in module.body if isinstance(node, ast.FunctionDef)}
        if missing := [name for name in _FUNCTIONS.values() if name not in self._functions]:
            raise InputError(f"{path} has no function called {missing[0]}. {_ADVICE}")
        for step in _FUNCTIONS:  # a fault shows now, before the subject is asked
            self.prompt(step, question="?", sentence="?", reference="?", language="")
        self.fingerprint = hashlib.sha256(source.encode(errors="replace")).hexdigest()[:12]

    def prompt(self, step: Step, *, question: str, sentence: str, reference: str, language: str) -> str:
        names = {"question": question, "annotation": sentence, "reference": reference, "language": language}
        function = self._functions[_FUNCTIONS[step]]
        for statement in function.body:
            match statement:
                case ast.Assign(targets=[ast.Name(id=name)], value=value):
                    names[name] = self._text(value, names)
                case ast.Return(value=ast.expr() as value):
                    return self._text(value, names)
                case ast.Expr(value=ast.Constant()):
                    pass  # a docstring
                case _:
                    raise self._not_a_prompt(statement.lineno)
        raise self._not_a_prompt(function.lineno)

    def _text(self, node: ast.expr, names: Mapping[str, str]) -> str:
        match node:
            case ast.Constant(value=str(text)):
                return text
            case ast.Name(id=name) if name in names:
                return names[name]
            case ast.FormattedValue(value=value, conversion=-1, format_spec=None):
                return self._text(value, names)
            case ast.JoinedStr(values=values):
                parts = [self._text(part, names) for part in values]
                if sum(map(len, parts)) <= _MOST_PROMPT_CHARACTERS:
                    return "".join(parts)
            case ast.IfExp(test=ast.Compare(left=left, ops=[ast.Eq()], comparators=[right]), body=body, orelse=other):
                return self._text(body if self._text(left, names) == self._text(right, names) else other, names)
        raise self._not_a_prompt(node.lineno)

    def _not_a_prompt(self, line: int) -> InputError:
        return InputError(f"{self._path}, line {line}: this does more than fill in a prompt, and is not run. {_ADVICE}")
