"""Each value of a source stays with its row, column, heading or speaker."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from unfounded.judging.source.index import SourceIndex
from unfounded.languages import load_language

ENGLISH = load_language("en")
RECORDS = [{"branch": "Kelso", "orders": 190}, {"branch": "Lydd", "orders": 277}]
LAYOUTS = {
    "markdown": "| Branch | Orders |\n|---|--:|\n| **Kelso** | 190 |\n| Lydd | 277 |",
    "bars": "Branch | Orders\nKelso | 190\nLydd | 277",
    "csv": 'Branch,Orders\n"Kelso",190\nLydd,277',
    "csv from windows": "Branch,Orders\r\nKelso,190\r\nLydd,277\r\n",
    "semicolons": "Branch;Orders\nKelso;190\nLydd;277",
    "tabs": "Branch\tOrders\nKelso\t190\nLydd\t277",
    "aligned": "Branch   Orders\nKelso       190\nLydd        277",
    "psql": " branch | orders\n--------+--------\n Kelso  |    190\n Lydd   |    277",
    "mysql": "+----+----+\n| branch | orders |\n+----+----+\n| Kelso  | 190 |\n| Lydd | 277 |\n+----+----+",
    "tuples": "SELECT branch, SUM(n) AS orders FROM sales\n[('Kelso', 190), ('Lydd', Decimal('277'))]",
    "lists": json.dumps([["branch", "orders"], ["Kelso", 190], ["Lydd", 277]]),
    "json": json.dumps({"results": RECORDS}, indent=2),
    "json after a label": f"Tool result: {json.dumps(RECORDS)}",
    "json lines": "\n".join(map(json.dumps, RECORDS)),
    "python": repr(RECORDS),
    "yaml": "sales:\n  - branch: Kelso\n    orders: 190\n  - branch: Lydd\n    orders: 277",
    "html": "<table>\n<tr><th>Branch</th><th>Orders</th></tr>\n<tr><td><b>Kelso</b></td><td>190</td></tr>"
    "<tr><td>Lydd</td>\n<td>277</td></tr></table>",
    "fenced": "```csv\nBranch,Orders\nKelso,190\nLydd,277\n```",
}


def readings(passage):
    return [unit.reading for unit in SourceIndex([passage], ENGLISH).units]


def leads(passage):
    return {unit.reading: unit.lead for unit in SourceIndex([passage], ENGLISH).units}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_table_reads_the_same_in_every_layout(layout):
    assert readings(LAYOUTS[layout])[-2:] == ["Branch: Kelso; Orders: 190.", "Branch: Lydd; Orders: 277."]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_row_is_quoted_whole_and_with_the_names_of_its_columns(layout):
    quoted = SourceIndex([LAYOUTS[layout]], ENGLISH).choose("Lydd had 277.")
    assert "Lydd" in quoted[0].text
    assert "277" in quoted[0].text
    assert "Kelso" not in quoted[0].text
    assert layout in ("tuples", "lists") or "orders" in " ".join(each.text for each in quoted).lower()


def test_an_empty_cell_of_aligned_text_does_not_shift_its_neighbours():
    table = "Flight   Gate   Status\nVN 771   B9     Delayed\nQZ 056          Cancelled"
    assert readings(table)[-1] == "Flight: QZ 056; Status: Cancelled."


def test_names_and_values_in_two_columns_have_no_header():
    assert readings("Monday   09:00-17:00\nTuesday  10:00-16:00") == ["Monday: 09:00-17:00.", "Tuesday: 10:00-16:00."]


def test_prose_with_commas_is_no_table():
    lines = ["In May, the mill closed.", "In June, the inn opened.", "In July, it rained."]
    assert readings("\n".join(lines)) == lines


def test_the_extremes_of_a_column_are_noted_but_not_its_total():
    assert readings("Branch,Orders\nKelso,190\nLydd,277\nRye,200\nAll,667") == [
        "Branch: Kelso; Orders: 190 (lowest).",
        "Branch: Lydd; Orders: 277 (highest).",
        "Branch: Rye; Orders: 200.",
        "Branch: All; Orders: 667.",
    ]


def test_amounts_in_different_units_are_not_ranked():
    assert "highest" not in " ".join(readings("Plan,Storage\nMini,500 MB\nTeam,20 GB\nMax,1 TB"))


def test_cents_are_also_given_as_units():
    assert readings('{"amount_cents": 25800}') == ["Amount cents: 25800 (258.00)."]


def test_a_sentence_stands_under_its_headings():
    under = leads("# Warranty\n## Canada\nIt lasts two years.\n## Norway\nIt lasts five years.")
    assert (under["It lasts two years."], under["It lasts five years."]) == ("Warranty: Canada:", "Warranty: Norway:")


def test_a_field_of_yaml_stands_under_its_parents():
    under = leads("staging:\n  replicas: 2\nproduction:\n  replicas: 6\nowner: ops")
    assert [under[field] for field in ("Replicas: 2.", "Replicas: 6.", "Owner: ops.")] == [
        "staging:",
        "production:",
        "",
    ]


def test_every_sentence_of_a_turn_keeps_its_speaker():
    under = leads("Ana: I am away. I cannot do it.\n[10:02] Dr Bo (chair): Fine. I will book the hall.")
    assert (under["I cannot do it."], under["I will book the hall."]) == ("Ana:", "[10:02] Dr Bo (chair):")


@pytest.mark.parametrize(
    ("passage", "last"),
    [
        ("Basic plan $1,200 a year\nPro plan $2,400 a year", "Pro plan $2,400 a year"),
        ('Branch,Day,Orders,Note\nKelso,8,190,x\nLydd,9,277,"a, b"', "Branch: Lydd; Day: 9; Orders: 277; Note: a, b."),
        ("Item, Price\nSofa, $900\nBed, $1,200", "Item: Bed; Price: $1200."),
        (" name | phone\n------+------\n Ann  | 123\n      | 456", "Phone: 456."),
        ("+---+\n| a | b |\n+---+\n| x | 1 |\n+---+\n+---+\n| c | d |\n+---+\n| y | 2 |", "C: y; D: 2."),
        ("SELECT a, b\n[('x', 1), ('y', 2)]\nSELECT c, d\n[('z', 3), ('w', 4)]", "C: w; D: 4."),
        ("<tr><th>A<th>B</tr><tr><td rowspan=2>North<td>Rye</tr><tr><td>Deal</tr>", "A: North; B: Deal."),
        ("Monday  Closed  Closed\nTuesday  9:00  17:00", "Tuesday; 9:00; 17:00."),
    ],
)
def test_no_value_slips_into_another_column(passage, last):
    assert readings(passage)[-1] == last


def test_a_first_row_that_may_be_no_header_is_kept():
    assert readings("Anna\tSales\tLondon\nBob\tLegal\tParis")[0] == "Anna; Sales; London"


@pytest.mark.parametrize(
    ("passage", "lead"),
    [
        ("Not covered:\n- Floods\n- Theft\nThis is it.", ""),
        (f"# Old\nGone.\n# {'Long ' * 20}\nThis is it.", ""),
        ("Ana: Hello.\nBo: Hi.\nAna: I will pay.\nThis is it.", "Ana:"),
    ],
)
def test_a_lead_reaches_as_far_as_its_text(passage, lead):
    assert leads(passage)["This is it."] == lead


PARTS = [*"{}[]():,|\"'#-\t", "\n", "\n\n", "\r\n", "  ", "- a: ", "mill", "Rye", "12", "null", "\\u00e9", "\\", "```"]


@given(st.lists(st.sampled_from(PARTS), max_size=40))
def test_any_text_is_read_in_order_and_with_true_offsets(parts):
    passage = "".join(parts)
    units = SourceIndex([passage], ENGLISH).units
    assert all(0 <= unit.start < unit.end <= len(passage) for unit in units)
    assert [unit.start for unit in units] == sorted(unit.start for unit in units)
    assert "Rye" not in passage or any("Rye" in f"{unit.lead} {unit.reading}" for unit in units)


def test_nesting_past_the_limit_is_read_as_text():
    assert "Rye" in " ".join(readings("[" * 5000 + '"Rye"' + "]" * 5000))
