"""A corpus that runs out of prose, as a company's own pages soon do."""

import pytest
from support.documents import write_folder
from support.prism import ENGLISH

from unfounded.benchmarks import BENCHMARKS
from unfounded.benchmarks.context import Context
from unfounded.corpus import open_corpus
from unfounded.judging.judge import load_judge
from unfounded.writers import load_writer

PAGES = {
    "mill.md": "# Harbour Mill\n\nHarbour Mill is a water mill in the town of Aber. "
    + " ".join(f"In {year} the owners of the mill added a wheel and hired more hands." for year in range(1890, 1896)),
    "plans.md": "# Plans\n\n| Plan | Price | Seats |\n|---|---|---|\n"
    + "\n".join(f"| Plan {number} | {number}0 euros a month | {number} seats |" for number in range(1, 5)),
    "leave.md": "# Leave\n\n- Annual leave: 25 days a year\n- Sick leave: 10 days a year\n"
    "- Parental leave: 16 weeks on full pay\n- Study leave: 5 days a year",
    "stub.md": "# Parking\n\nTo be written.",
}


@pytest.mark.parametrize("name", ["hhem", "anah"])
async def test_lists_and_tables_are_used_only_once_the_prose_has_run_out(tmp_path, monkeypatch, name):
    monkeypatch.setenv("UNFOUNDED_CACHE", str(tmp_path / "cache"))
    corpus, benchmark = open_corpus(write_folder(tmp_path / "docs", PAGES)), BENCHMARKS.load(name)()
    roles = {"judge": load_judge("local", ENGLISH), "writers": [load_writer("local", ENGLISH)]}

    async def draw(n):
        return await benchmark.make_items(
            Context(language=ENGLISH, seed=1, n=n, may_fall_short=True, open_corpus=lambda: corpus, **roles)
        )

    enough, too_many = await draw(1), await draw(10)

    assert too_many[:1] == enough
    assert {item.title: "thin" in item.details for item in too_many} == {
        "Harbour Mill": False,
        "Plans": True,
        "Leave": True,
    }
    assert "40 euros a month" in next(item.prompt for item in too_many if item.title == "Plans")
    assert "2 of 3 items are from short sections" in " ".join(benchmark.notes(too_many))
    assert "short sections" not in " ".join(benchmark.notes(enough))
