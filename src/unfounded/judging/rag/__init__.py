"""The four RAGAS metrics, and which stage of a RAG system is to blame for a bad row.

The same verdicts give the numbers of RAGAS 0.4.3, but for these cases:

- Too few verdicts are asked for again, and then are an error. RAGAS takes the mean of the rest.
- A refusal skips faithfulness, and has relevance 0. RAGAS gives it a faithfulness of 0 or NaN.
- A negative mean cosine is 0, and a perfect order of passages is 1 and not 0.9999999999.

A claim is a sentence, where RAGAS has its judge rewrite the text as statements.
"""

from unfounded.judging.rag.assessors import Assessor, LocalAssessor
from unfounded.judging.rag.evaluate import evaluate
from unfounded.judging.rag.llm import LlmAssessor

__all__ = ["Assessor", "LlmAssessor", "LocalAssessor", "evaluate"]
