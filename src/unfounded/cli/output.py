"""Printing a line of text."""

from unfounded.report.display import console
from unfounded.terminal import printable


def say(*lines: str, stderr: bool = False) -> None:
    """The lines are not wrapped, so that a path in them can be copied, and cannot drive the terminal."""
    output = console(stderr=stderr)
    for line in lines:
        output.print(printable(line), soft_wrap=True)
