"""The roles that columns play for each command, and the names that people and other tools give them."""

from collections.abc import Mapping

Roles = Mapping[str, list[list[str]]]
"""Each role's names, in ranks. A name gives way to one of a higher rank; two of the same rank are ambiguous."""


def _pairs(firsts: str, seconds: str) -> list[str]:
    return [f"{first} {second}" for first in firsts.split() for second in seconds.split()]


def _each_apart(*names: str) -> list[list[str]]:
    return [[name] for name in names]


_ID = [*_each_apart("id", "custom_id", "sample_id", "example_id", "row_id", "uuid"), ["번호", "아이디"]]
_QUESTION = _each_apart(
    *("question", "user_input", "user_query", "user_question", "customer_question", "question_text", "user_message"),
    *("query", "input", "user_prompt", "prompt", "topic"),
    *("질문", "사용자 질문", "고객 질문", "질문 내용", "질의", "문제", "프롬프트", "입력"),
)
_RESPONSE = [
    ["response"],
    [
        "prediction",
        *_pairs(
            "actual agent ai assistant bot chatbot chatgpt generated gpt llm model predicted rag",
            "answer output reply response",
        ),
        *_pairs("모델 챗봇 봇 AI LLM 생성 생성된", "답변 응답"),
    ],
    ["answer", "output", "completion", "generation", "summary", "claim"],
    ["답변", "응답"],
    ["response_text", "답변 내용"],
    ["대답", "출력", "요약", "답"],
]
_SOURCE = [
    [
        *("source", "sources", "source_text", "source_info", "source_documents", "source_document"),
        *("contexts", "retrieval_context", "knowledge", "passages", "documents"),
        *_pairs("retrieved", "context contexts chunk chunks doc docs document documents passage passages text"),
    ],
    ["context", "document", "doc", "docs", "passage", "article", "evidence"],
    ["chunk", "chunks"],
    ["문맥", "컨텍스트", "지문", "원문", *_pairs("검색 검색된", "문맥 컨텍스트 문서")],
    ["문서", "본문", "근거", "참고 문서", "참조 문서", "근거 문서"],
    ["출처"],
]
_GOLD = [
    ["gold"],
    ["gold_answer", "gold_answers", "golden_answers", "ground_truth", "ground_truths", "expected_output"],
    ["reference", "references", "reference_answer", "correct_answer", "expected_answer", "target"],
    ["golden_answer", "ground_truth_answer", "ideal_answer", "expected_response"],
    ["정답", "모범 답안", "기대 답변", "모범 답변"],
    ["answer", "answers", "답"],
]

ANSWERED: Roles = {"id": _ID, "question": _QUESTION, "response": _RESPONSE, "source": _SOURCE}
CHECK: Roles = {**ANSWERED, "messages": []}  # a conversation is known by its shape
GRADE: Roles = {"id": _ID, "question": _QUESTION, "response": _RESPONSE, "gold": _GOLD}
RAG: Roles = {**ANSWERED, "gold": _GOLD}
VALIDATE: Roles = {
    **CHECK,
    "hallucinated": [
        ["hallucinated"],
        ["hallucination", "hallucination_label", "is_hallucinated", "is_hallucination", "환각", "환각 여부"],
    ],
    "faithful": [["faithful", "is_faithful", "supported", "grounded", "consistent"]],
    "label": [["label"]],
    "spans": _each_apart("spans", "hallucination_spans", "labels"),
    "human_score": [["human_score"]],
    "group": _each_apart("group", "source_id"),
}

VERDICTS = ("hallucinated", "faithful", "label")

LISTS = ("source", "gold")
"""The roles whose items may stand in a column each, as `Context 1` and `Context 2`."""

VAGUE_NAMES = {"input", "prompt", "topic", "answer", "answers", "output", "summary", "source", "sources", "답변", "답"}
"""Names that often mean something else, such as the `source` that is a file's name and the `answer` that is gold."""

ENDINGS = {
    "question": ("question", "query", "질문"),
    "response": ("response", "answer", "reply", "답변", "응답"),
    "source": (
        "context",
        "contexts",
        "chunk",
        "chunks",
        "passage",
        "passages",
        "document",
        "documents",
        "문맥",
        "문서",
    ),
    "gold": ("answer", "answers", "truth", "정답", "답안"),
}
"""How other names for a role tend to end. Such a column is never taken on a guess; it is pointed out."""
