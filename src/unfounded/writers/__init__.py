"""The writer role: makes questions and names."""

from unfounded.languages import Language
from unfounded.models import ModelOptions, ModelSpec, load_model
from unfounded.writers.base import Question, Rejection, Writer, Written


def load_writer(spec: ModelSpec, language: Language, options: ModelOptions | None = None) -> Writer:
    """The writer for `spec`: "local", or any chat model. Nothing is downloaded until a question is asked for."""
    if spec == "local":
        from unfounded.writers.local import LocalWriter

        return LocalWriter(language)

    from unfounded.writers.llm import LlmWriter

    return LlmWriter(language, load_model(spec, options or ModelOptions()))


__all__ = ["Question", "Rejection", "Writer", "Written", "load_writer"]
