"""A gate's checks as JUnit XML, which CI services show as tests."""

import re
from collections.abc import Sequence
from xml.etree import ElementTree

from unfounded.results.records import Check
from unfounded.terminal import printable


def junit_xml(checks: Sequence[Check]) -> str:
    """A suite for each subject."""
    root = ElementTree.Element("testsuites", {"name": "unfounded", **_counts(checks)})
    for subject in dict.fromkeys(check.subject for check in checks):
        own = [check for check in checks if check.subject == subject]
        suite = ElementTree.SubElement(root, "testsuite", {"name": _legal(subject), **_counts(own)})
        for check in own:
            names = {"classname": _legal(f"{subject}.{check.benchmark}"), "name": _legal(check.name), "time": "0"}
            case = ElementTree.SubElement(suite, "testcase", names)
            text = _legal("\n".join([check.message, *check.details]))
            if check.passed:
                ElementTree.SubElement(case, "system-out").text = text
            else:
                ElementTree.SubElement(case, "failure", message=_legal(check.message), type="gate").text = text
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{ElementTree.tostring(root, encoding="unicode")}\n'


def _counts(checks: Sequence[Check]) -> dict[str, str]:
    return {"tests": str(len(checks)), "failures": str(sum(not check.passed for check in checks)), "errors": "0"}


def _legal(text: str) -> str:
    """XML cannot hold these or most control characters, even escaped."""
    return re.sub("[\ufffe\uffff]", "\ufffd", printable(text))
