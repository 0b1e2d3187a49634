"""The four RAGAS metrics, and which stage of a RAG system is to blame for a bad row."""

from unfounded.detectors.rag.assessors import Assessor, LocalAssessor
from unfounded.detectors.rag.evaluate import evaluate
from unfounded.detectors.rag.llm import LlmAssessor

__all__ = ["Assessor", "LlmAssessor", "LocalAssessor", "evaluate"]
