"""A small model in a loop repeats a word hundreds of times. A pattern that backtracks would never finish these."""

import pytest
import sentencex

import unfounded
from unfounded.languages import load_language


@pytest.mark.ko
@pytest.mark.parametrize("scale", ["만", "십", "천만"])
def test_a_run_of_korean_scales(scale):
    text = f"값은 {(scale * 38)[:38]} 원이고, 손님은 35명이다"
    assert load_language("ko").quantities.find(text)[-1].value == 35


@pytest.mark.ko
def test_a_korean_answer_repeated_to_the_limit():
    grade = unfounded.grade("누가 지었나요?", ["리하르트 바그너"], "바그너, " * 2000, lang="ko")
    assert grade.verdict == "correct"


def test_a_long_line_reaches_the_sentence_splitter_in_stretches(monkeypatch):
    lengths, split = [], sentencex.get_sentence_boundaries
    monkeypatch.setattr(sentencex, "get_sentence_boundaries", lambda *a: lengths.append(len(a[1])) or split(*a))
    rules, sentence = load_language().text, "The mill closed in 1988."
    assert [each.text for each in rules.sentences(f"{sentence} " * 2000)] == [sentence] * 2000
    assert "".join(each.text for each in rules.sentences("`" * 20_000)) == "`" * 20_000
    assert max(lengths) <= 8_000
