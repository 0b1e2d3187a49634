"""The four RAGAS metrics, and which stage of a RAG system is to blame for a bad row."""

from unfounded.judging.rag.assessors import Assessor, LocalAssessor
from unfounded.judging.rag.evaluate import evaluate
from unfounded.judging.rag.llm import LlmAssessor

__all__ = ["Assessor", "LlmAssessor", "LocalAssessor", "evaluate"]
