import pytest
from support.word_detector import write_rows

from unfounded.tables import read_table
from unfounded.tables.layouts import Reading, checking, open_input


@pytest.fixture
def read(tmp_path):
    def read(content, name="rows", **options):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_table(path, **{"expect": ["id", "source", "response"]} | options))

    return read


@pytest.fixture
def cases(tmp_path):
    def cases(rows, task=None, **reading):
        path = write_rows(tmp_path / "rows.jsonl", rows) if isinstance(rows, list) else rows
        with open_input(path, task or checking(), Reading(**reading)) as opened:
            return list(opened)

    return cases


@pytest.fixture
def typed(tmp_path, cases):
    """The cases of a CSV file with these lines."""

    def typed(*lines, task=None, **reading):
        (tmp_path / "typed.csv").write_text("\n".join(lines), encoding="utf-8")
        return cases(tmp_path / "typed.csv", task, **reading)

    return typed
