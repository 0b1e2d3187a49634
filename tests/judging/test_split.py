import pytest
from hypothesis import given
from hypothesis import strategies as st

from unfounded.judging.steps.split import split_response
from unfounded.languages import load_language

ENGLISH = load_language("en")
PARTS = [
    "It closed in 1988.",
    " ",
    "\n",
    "\r\n",
    "- ",
    "1. ",
    "# ",
    "**",
    "|",
    "|---|",
    "```",
    "[1]",
    "🙂",
    "ß",
    "So, ",
]
PARTS += ["Ada Byron wrote it.", "She left.", "According to the passage, ", "?", ":", "\ud83d", "[a](http://b.c)"]
PARTS += ["<think>", "</think>", "The answer is ", "¹"]


def checked(response, question=None):
    return [statement.hypothesis for statement in split_response(response, question, ENGLISH) if statement.checkable]


@given(
    st.lists(st.sampled_from(PARTS) | st.text(max_size=8), max_size=25).map("".join), st.none() | st.text(max_size=30)
)
def test_statements_slice_to_their_text_in_order(response, question):
    end = 0
    for statement in split_response(response, question, ENGLISH):
        assert end <= statement.start < statement.end
        assert response[statement.start : statement.end] == statement.text
        assert len(statement.origins) == len(statement.hypothesis)
        assert all(origin is None or statement.start <= origin < statement.end for origin in statement.origins)
        end = statement.end


@pytest.mark.parametrize(
    ("response", "expected"),
    [
        ("Sure! Here is a summary:\n\nThe mill closed.\n\nI hope this helps!", ["The mill closed."]),
        (
            "## History\n1. The mill **closed** in 1988.\n2) It was sold.",
            ["The mill closed in 1988.", "The mill was sold."],
        ),
        ("The mill has:\n- two wheels\n- a loft", ["The mill has: two wheels", "The mill has: a loft"]),
        ("| Mill | Closed |\n|:--|--:|\n| Aber | **1988** |", ["Mill: Aber; Closed: 1988."]),
        ("Run this.\n```sh\nrm -r mill. Really.\n```\nIt is quick.", ["Run this.", "It is quick."]),
        ("```markdown\nThe mill closed.\n```", ["The mill closed."]),
        ("The mill closed.[1] The loft burned [2, 3].", ["The mill closed.", "The loft burned."]),
        ("Based on the given passages, the mill closed (Passage 2).", ["The mill closed."]),
        ("The article states that the mill closed.", ["The mill closed."]),
        ("According to the mayor, the mill closed.", ["According to the mayor, the mill closed."]),
        ("I'm not sure, but it closed in 1988.", ["It closed in 1988."]),
        ("The mill closed. The passages do not say why. Would you like more?", ["The mill closed."]),
        ("Did you know that the mill closed?", ["The mill closed?"]),
        ("# The mill was closed in 1988\nPeople left.", ["The mill was closed in 1988", "People left."]),
        ("Ada Byron wrote it. She died in 1852.", ["Ada Byron wrote it.", "Ada Byron died in 1852."]),
        ("See [the report](https://example.org/a) for the 1988 closure.", ["See the report for the 1988 closure."]),
        ("Thanks for asking, the mill closed in 1999.", ["The mill closed in 1999."]),
        ("I can help with that: the mill closed in 1999.", ["The mill closed in 1999."]),
        ("Here is the answer - it closed in 1999.", ["It closed in 1999."]),
        ("Here are the details: $40 a month.", ["Here are the details: $40 a month."]),
        ("Dear Ms Vane,\n\nThanks for asking, Ann! Feel free to ask about 1988.", []),
        ("The mill closed.\n\nBest regards,\nAnn Rowe\nThe Mill Team", ["The mill closed."]),
        ("The mill closed.\nBest regards,\nOpen from 9", ["The mill closed.", "Open from 9"]),
        ("The mill closed.\nBest regards,\nThe loft was sold.", ["The mill closed.", "The loft was sold."]),
        ("The mill closed.\nThanks,\nThe customer support team", ["The mill closed."]),
        ("Subject: Refund\nDear Ann,\nRefunds take five days.", ["Subject: Refund", "Refunds take five days."]),
        ("The mill closed.\nHi Ann,\nFree shipping worldwide", ["The mill closed.", "Free shipping worldwide"]),
        ("```The mill closed.\n```\nOwner: Ann", ["The mill closed.", "Owner: Ann"]),
        ("It cost 12\u202f500\u00a0euros.", ["It cost 12\u202f500 euros."]),
        ("Dear Ms Vane,\nHugh Parry", ["Hugh Parry"]),
        ("No. The mill closed.", ["The mill closed."]),
        ("No! Good luck!", ["No!"]),
        ("Feel free to return it within 90 days.", ["Feel free to return it within 90 days."]),
        ("The mill closed.¹ The loft burned.²\n\nSources: [1], [2]", ["The mill closed.", "The loft burned."]),
        ("Read `rows[10]` first [1].", ["Read rows[10] first."]),
        ("It *costs* 2*3, or 1 * 6.", ["It costs 2*3, or 1 * 6."]),
        ("<think>It could be 1999.\n```</think>The mill closed.", ["The mill closed."]),
        ("The mill closed. The log ends in </think>.", ["The mill closed.", "The log ends in </think>."]),
    ],
)
def test_only_what_is_asserted_is_checked(response, expected):
    assert checked(response) == expected


@pytest.mark.parametrize(
    ("question", "answer", "expected"),
    [
        ("When did the mill close?", "1988", "the mill did close in 1988."),
        ("Who built the mill?", "Ada Byron.", "Ada Byron built the mill."),
        ("Where was Ada Byron born?", "**London**", "Ada Byron was born in London."),
        ("What is the capital of Wales?", "Cardiff", "Cardiff is the capital of Wales."),
        ("How many wheels does the mill have?", "Two.", "the mill does have Two wheels."),
        ("Thanks. Is the mill open?", "No.", "the mill is not open."),
        ("Does the mill have a loft?", "Yes, it does.", "the mill does have a loft."),
        ("When did the mill close?", "The answer is 1952.", "the mill did close in 1952."),
        ("When did the mill close?", "I think it was in 1952.", "the mill did close in 1952."),
        ("When did the mill close?", "<answer>Probably 1952</answer>", "the mill did close in 1952."),
        ("Is the mill open?", "The answer is no.", "the mill is not open."),
        ("Is the mill open?", "It is open.", "It is open."),
        ("mill closing year", "1988", "mill closing year 1988."),
        ("When did the mill close?", "It closed in 1988.", "It closed in 1988."),
    ],
)
def test_a_bare_answer_is_joined_to_its_question(question, answer, expected):
    assert checked(answer, question) == [expected]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("How long is the trial?", "The free trial lasts 14 days."),
        ("How much is shipping?", "Shipping costs €5."),
        ("When do refunds arrive?", "Refunds take five working days."),
        ("When does the office open?", "The office opens at 9."),
        ("Who built the mill?", "Hugh Parry built the mill."),
        ("Who is the author?", "Ann Lee wrote it."),
    ],
)
def test_a_short_sentence_is_not_joined_to_its_question(question, answer):
    assert checked(answer, question) == [answer]


@pytest.mark.parametrize(
    "answer", ["Shipping costs and taxes", "A house built in 1820", "The cost each month", "Time to read books"]
)
def test_a_word_that_is_elsewhere_a_verb_makes_no_sentence(answer):
    assert checked(answer, "What is the problem?") == [f"{answer} is the problem."]


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("Sure.", ["the mill is open."]),
        ("Good question! Of course. I hope this helps!", ["the mill is open."]),
        ("Yes, of course.", ["the mill is open."]),
        ("No, sorry.", ["the mill is not open."]),
        ("No. The loft burned down.", ["the mill is not open.", "The loft burned down."]),
        ("Sure! It closed in 1988.", ["It closed in 1988."]),
        ("Sure!\n```sh\nopen mill\n```", []),
        ("Good question!", []),
    ],
)
def test_small_talk_answers_the_question_where_nothing_else_does(answer, expected):
    assert checked(answer, "Is the mill open?") == expected


@pytest.mark.parametrize("question", [None, "Can you help me?", "When did the mill close?"])
def test_a_lone_sure_answers_nothing_but_a_question_of_fact(question):
    assert checked("Sure.", question) == []


@pytest.mark.parametrize(
    "answer", ["**Ada Byron**", "**Ada Byron**\n\n", "\n# Ada Byron\n---", "```md\n# Ada Byron\n```"]
)
def test_a_heading_with_nothing_under_it_is_the_answer(answer):
    assert checked(answer, "Who built it?") == ["Ada Byron built it."]


@pytest.mark.parametrize(
    "wrapped",
    [
        "```text\n{}\n```",
        "```Markdown\r\n{}\r\n```",
        "```\n{}\n```",
        "~~~\n{}\n~~~",
        "```\n{}",
        "```{}\n```",
        "```markdown\n```python\nprint(mill)\n```\n```\n{}",
        "````md\n```\nx = 1\n```\n{}\n````",
    ],
)
@pytest.mark.parametrize(
    "prose",
    ["The mill closed in 1999.", "The mill was sold to Ann", "Rents rose 5%.\n- The loft is red\n- Price = $4."],
)
def test_prose_is_checked_inside_a_fence_as_it_is_outside(wrapped, prose):
    assert checked(wrapped.format(prose)) == checked(prose) != []


@pytest.mark.parametrize(
    "code",
    [
        "pip install mill\ngit add .",
        "# Install the tools first.\nmake install",
        'def close(mill):\n    """Close the mill.\n\n    It stays shut.\n    """',
        "$ mill --close\nThe mill is now closed.",
        "SELECT name FROM mills;",
        "// Close the mill.\nclose(mill);",
        "<p>The mill closed.</p>",
        "mill/\n├── loft.txt\n└── wheel.py",
    ],
)
def test_code_is_not_checked_with_or_without_a_label(code):
    assert checked(f"```\n{code}\n```") == checked(f"```python\n{code}\n```") == []


def test_each_of_a_list_of_bare_answers_is_joined_to_the_question():
    assert checked("- Ann Rowe\n- Tom Vane", "Who owned it?") == ["Ann Rowe owned it.", "Tom Vane owned it."]
    assert checked("Ann Rowe. Prices fell, and so she sold up. Sad.", "Who owned it?")[::2] == [
        "Ann Rowe owned it.",
        "Sad.",
    ]


def test_a_run_on_is_checked_to_its_last_word():
    statements = split_response("the mill ground corn and " * 400 + "closed in 1988", None, ENGLISH)
    assert max(len(statement.text) for statement in statements) <= 420
    assert statements[-1].text.endswith("closed in 1988")
