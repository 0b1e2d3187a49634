import csv
import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.word_detector import read_rows, write_rows

from unfounded.errors import InputError
from unfounded.options import BenchOptions
from unfounded.records import Item
from unfounded.results.item_files import ItemSet, Origin, read_item_sets
from unfounded.runs.bench.items import write_items
from unfounded.runs.bench.plan import Plan

ROW = {"id": "a", "benchmark": "precise-wiki-qa", "prompt": "When was Tarn Mill built?", "gold": ["1790"]}
SAMPLE = Path(__file__).parent / "format_1" / "items.jsonl"
TEXT = st.text(st.characters(codec="utf-8"), min_size=1).filter(str.strip)


@given(prompt=TEXT, gold=st.lists(TEXT.map(str.strip), min_size=1), control=st.none() | st.booleans())
def test_items_come_back_exactly_as_they_were_written(tmp_path_factory, prompt, gold, control):
    path = tmp_path_factory.getbasetemp() / "items.jsonl"
    item = Item(id="a", benchmark="b", prompt=prompt, gold=gold, difficulty=0, control=control, details={"x": gold})
    sets = {"b": ItemSet([item], Origin(seed=0, language="en"))}
    write_items(path, sets)

    assert read_item_sets(path) == sets
    assert len(path.read_text(encoding="utf-8").splitlines()) == 1
    assert read_rows(path)[0]["origin"]["format"] == 1


def test_a_later_format_is_refused_whatever_its_fields(tmp_path):
    path = write_rows(tmp_path / "items.jsonl", [{"turns": ["When?"], "origin": {"format": 2, "seed": "new"}}])

    with pytest.raises(InputError, match=r"format 2, and this release reads up to 1\. Upgrade unfounded\.$"):
        read_item_sets(path)


@pytest.mark.parametrize("dropped", [3, "taken", None, [3], [["taken"]], {"taken": 1}])
def test_details_of_the_wrong_type_are_named(tmp_path, dropped):
    path = write_rows(tmp_path / "items.jsonl", [{**read_rows(SAMPLE)[0], "details": {"dropped": dropped}}])

    with pytest.raises(InputError, match=r"details\.dropped is not a list of texts"):
        Plan(BenchOptions(items=path))


def test_a_spreadsheet_of_the_same_items_has_the_same_fingerprint(tmp_path):
    rows = [{**ROW, "difficulty": 3}, {**ROW, "id": "b", "difficulty": 0}]
    with (tmp_path / "items.csv").open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, delimiter=";").writerows(
            [
                ["ID", "Prompt", "Gold", "Difficulty", "Comment", "Benchmark"],
                ["b", ROW["prompt"], json.dumps(["1790"]), "0", "", ""],
                ["a", ROW["prompt"], " 1790 ", "3.0", "checked", "Precise-Wiki-QA "],
            ]
        )
    (typed,) = read_item_sets(tmp_path / "items.csv", "precise-wiki-qa").values()
    (clean,) = read_item_sets(write_rows(tmp_path / "items.jsonl", rows)).values()

    assert typed.fingerprint == clean.fingerprint
    assert ItemSet(clean.items[:1], clean.origin).fingerprint != clean.fingerprint


def test_items_from_two_files_keep_only_the_origin_that_they_share(tmp_path):
    rows = [{**ROW, "id": str(seed), "origin": {"language": "en", "seed": seed}} for seed in (1, 2)]

    assert read_item_sets(write_rows(tmp_path / "items.jsonl", rows))["precise-wiki-qa"].origin == Origin(language="en")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"id": "a"}, "line 2: The id 'a' is used twice"),
        ({"prompt": " "}, "line 2: The item has no prompt"),
        ({"prompt": ["x"]}, "line 2: The field prompt holds a list"),
        ({"difficulty": 12}, "line 2: The field difficulty holds 12"),
        ({"control": "maybe"}, "line 2: The field control holds 'maybe'"),
        ({"origin": {"seed": "x"}}, "line 2: The field origin.seed"),
        ({"benchmark": None}, "line 2: The item names no benchmark"),
        ({"benchmark": "other"}, "has items for 'other'"),
        ({"gold": [" "]}, "the item b cannot be judged, because it has no gold answer"),
    ],
)
def test_a_bad_item_stops_the_replay_and_is_named(tmp_path, change, message):
    path = write_rows(tmp_path / "items.jsonl", [ROW, {**ROW, "id": "b", **change}])

    with pytest.raises(InputError, match=message):
        Plan(BenchOptions(items=path))


def test_a_replay_takes_every_item_unless_a_number_is_asked_for(tmp_path):
    path = write_rows(tmp_path / "items.jsonl", [{**ROW, "id": str(number)} for number in range(25)])

    def count(**options):
        return len(Plan(BenchOptions(items=path, **options)).given_items(seed=0)["precise-wiki-qa"].items)

    assert (count(), count(n=3), count(size="quick"), count(n=99)) == (25, 3, 20, 25)


def test_typed_items_are_read_in_their_stated_encoding_and_their_columns_decimal_mark(tmp_path):
    path = tmp_path / "items.csv"
    path.write_bytes("prompt;gold\nHow far is the café?;4,5\nHow many work there?;1.300\n".encode("mac-roman"))
    (items,) = read_item_sets(path, "precise-wiki-qa", "mac-roman").values()

    assert [(item.prompt, item.gold) for item in items.items] == [
        ("How far is the café?", ["4.5"]),
        ("How many work there?", ["1,300"]),
    ]
