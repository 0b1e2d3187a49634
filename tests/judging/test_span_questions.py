import pytest

from unfounded.judging.steps.span_questions import Blank, Questioner
from unfounded.languages import load_language

QUESTIONER = Questioner(load_language("en"), generator="google/flan-t5-small")
BORN = "Søren Łaski was born in Ulm in 1850."


async def test_a_question_starts_as_told_and_keeps_letters_that_the_model_lacks():
    where, when = await QUESTIONER.ask(
        [Blank(BORN, "Ulm", "Where was Søren Łaski"), Blank(BORN, "1850", "In what year")]
    )
    assert where == "Where was Søren Łaski born?"
    assert when.startswith("In what year")


async def test_an_answer_is_found_at_the_end_of_a_long_passage():
    passage = "The river is wide and slow here. " * 70 + BORN
    found = await QUESTIONER.answer("Where was Søren Łaski born?", passage)
    assert found.text == passage[found.start : found.end] == "Ulm"


@pytest.mark.parametrize(("answer", "given_back"), [("1850", True), ("1931", False), ("the", False)])
async def test_only_the_right_answer_is_given_back(answer, given_back):
    passage = "Łaski was born in May 1850. He died in 1931."
    assert await QUESTIONER.gives_back("When was Łaski born?", answer, passage) is given_back
