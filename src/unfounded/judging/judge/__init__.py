"""The judge role: spots refusals, grades answers and verifies claims."""

from unfounded.judging.judge.base import Judge
from unfounded.languages import Language
from unfounded.models import ModelOptions, ModelSpec, load_model


def load_judge(
    spec: ModelSpec, language: Language, options: ModelOptions | None = None, *, fast: bool = False
) -> Judge:
    """The judge for `spec`: "local", or any chat model. Nothing is downloaded until a verdict needs it."""
    if spec == "local":
        from unfounded.judging.judge.local import LocalJudge

        return LocalJudge(language, fast=fast)

    from unfounded.judging.judge.llm import LlmJudge

    return LlmJudge(language, load_model(spec, options or ModelOptions()), fast=fast)


__all__ = ["Judge", "load_judge"]
