"""A gate's checks as JUnit XML, which CI services show as tests."""

import re
from collections.abc import Sequence
from typing import NamedTuple
from xml.etree import ElementTree

from unfounded.terminal import printable

_DETAIL_CHARACTERS = 500


class Check(NamedTuple):
    """One thing that a gate asked of one benchmark. `details` quotes rows that bear on a failure."""

    subject: str
    benchmark: str
    name: str
    passed: bool
    message: str
    details: Sequence[str] = ()


def junit_xml(checks: Sequence[Check]) -> str:
    """A suite for each subject."""
    root = ElementTree.Element("testsuites", {"name": "unfounded", **_counts(checks)})
    for subject in dict.fromkeys(check.subject for check in checks):
        own = [check for check in checks if check.subject == subject]
        suite = ElementTree.SubElement(root, "testsuite", {"name": _legal(subject), **_counts(own)})
        for check in own:
            names = {"classname": _legal(f"{subject}.{check.benchmark}"), "name": _legal(check.name), "time": "0"}
            case = ElementTree.SubElement(suite, "testcase", names)
            if check.passed:
                ElementTree.SubElement(case, "system-out").text = _legal(check.message)
            else:
                failure = ElementTree.SubElement(case, "failure", message=_legal(check.message), type="gate")
                failure.text = _legal("\n".join([check.message, *(row[:_DETAIL_CHARACTERS] for row in check.details)]))
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'


def _counts(checks: Sequence[Check]) -> dict[str, str]:
    return {"tests": str(len(checks)), "failures": str(sum(not check.passed for check in checks)), "errors": "0"}


def _legal(text: str) -> str:
    """XML cannot hold these or most control characters, even escaped."""
    return re.sub("[\ufffe\uffff]", "\ufffd", printable(text))
