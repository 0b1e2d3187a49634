import pytest

from unfounded.benchmarks.base import Judged
from unfounded.benchmarks.prism.benchmark import Prism
from unfounded.benchmarks.prism.evaluators import Mark
from unfounded.records import Item

ONE_TASK_EACH = ("KE-FD-A", "KM-FK-A", "RE-LF-A", "IFE-EF-A")


def judged(task, *scores):
    details = {"task": task, "evaluator": "exact", "question": "Why?"}
    items = [
        Item(id=f"{task}-{n}", benchmark="prism", prompt="", gold=["So."], details=details) for n in range(len(scores))
    ]
    return [Judged(item, "Because.", Mark.of(score)) for item, score in zip(items, scores, strict=True)]


@pytest.mark.parametrize(
    ("dimensions", "published"),
    [
        ((13.80, 6.35, 19.68, 15.77), 13.90),
        ((16.31, 12.80, 17.19, 10.85), 14.29),
        ((19.36, 8.90, 29.72, 16.78), 18.69),
        ((19.75, 6.24, 29.47, 13.13), 17.15),
        ((25.53, 14.04, 54.50, 23.36), 29.36),
    ],
)
def test_the_published_h_scores_follow_from_their_dimensions(dimensions, published):
    results = [each for task, h in zip(ONE_TASK_EACH, dimensions, strict=True) for each in judged(task, 1 - h / 100)]

    values = [estimate.value for estimate in Prism().metrics(results).values()]

    assert values == pytest.approx([published, *dimensions], abs=0.005)


def test_tasks_count_alike_whatever_their_size_or_subcategory():
    knowledge = judged("KE-FD-A", *[1] * 90) + judged("KE-FD-B", *[1] * 9) + judged("KE-IMC-A", 0)
    others = judged("KM-FK-A", 1) + judged("RE-IIF-A", 0.6, 0.2) + judged("IFE-EF-A", 1, 1, 1, 0)

    metrics = Prism().metrics(knowledge + others)

    # Pooled items would give 1 for knowledge error, and averaged sub-categories 50.
    assert [each.value for each in metrics.values()] == pytest.approx([(100 / 3 + 60 + 25) / 4, 100 / 3, 0, 60, 25])
    assert [each.n for each in metrics.values()] == [107, 100, 1, 2, 4]
    assert all(0 <= each.low <= each.value <= each.high <= 100 and each.low < each.high for each in metrics.values())


def test_the_h_score_is_undefined_without_all_four_dimensions():
    results = judged("KE-FD-A", 1) + judged("KM-FK-A", 0) + judged("IFE-EF-A", 1)

    assert [each.value for each in Prism().metrics(results).values()] == [None, 0, 100, None, 0]
    assert "reasoning error" in Prism().result_notes(results)[0]
    assert (Prism().metrics([])["h_score"].value, Prism().diagnosis([])) == (None, None)


def test_the_diagnosis_names_the_weakest_parts_with_examples_and_its_doubt():
    reasoning = judged("RE-LF-A", *[0, 1] * 20) + judged("RE-PF-A", 1, 0.5, *[0] * 38)

    clear = Prism().diagnosis(reasoning + judged("KE-FD-A", *[1] * 40))
    close = Prism().diagnosis(reasoning + judged("KE-FD-A", 0, 1))

    assert "dimension is reasoning error (H 73," in clear.text
    assert "sub-category is procedural failure (H 96," in clear.text
    assert clear.examples == ["RE-PF-A-2", "RE-PF-A-3", "RE-PF-A-4"]
    assert 'RE-PF-A-2: "Why?" got "Because.". Expected "So.".' in clear.text
    assert ("not certain" in clear.text, "leave room for knowledge error" in close.text) == (False, True)
