import runpy

import pytest
from support.manual import ROOT


@pytest.mark.examples
def test_the_detector_scores_in_inspect():
    import inspect_ai
    from inspect_ai.model import ModelOutput, ModelUsage, get_model

    replies = {
        "leave": "Staff get 25 days of paid leave a year.",
        "claims": "Expense claims are due within 90 days.",
        "laptops": "I don't know.",
    }

    def reply(messages, *_):
        output = ModelOutput.from_content("mock", next(replies[word] for word in replies if word in messages[-1].text))
        output.usage = ModelUsage()  # or Inspect downloads a tokenizer to count with
        return output

    task = runpy.run_path(str(ROOT / "examples" / "inspect_scorer.py"))["handbook"]()
    (log,) = inspect_ai.eval(task, model=get_model("mockllm/model", custom_outputs=reply), display="none")

    assert log.status == "success", log.error
    scores = [sample.scores["grounded"] for sample in log.samples]
    assert [score.value for score in scores[:2]] == ["C", "I"]
    assert "90" in scores[1].metadata["spans"][0]
    assert (scores[2].explanation, log.results.scores[0].metrics["accuracy"].value) == ("refused", 0.5)
