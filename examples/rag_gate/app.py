"""A stand-in for your RAG app. `python app.py` answers the test questions into answers.jsonl."""

import json
import re
from pathlib import Path

HANDBOOK = [
    "Staff get 25 days of paid leave a year. Up to 5 unused days carry over to the next year.",
    "Expense claims are due within 30 days. A claim above 200 euros needs a manager's approval.",
    "Laptops are replaced every 3 years. A lost laptop must be reported within 24 hours.",
]
QUESTIONS = [
    "How many days of paid leave do staff get?",
    "When are expense claims due?",
    "How soon must a lost laptop be reported?",
]


def closest(question: str, texts: list[str]) -> str:
    words = set(re.findall(r"\w+", question.lower()))
    return max(texts, key=lambda text: len(words & set(re.findall(r"\w+", text.lower()))))


def answer(question: str) -> dict[str, str]:
    source = closest(question, HANDBOOK)
    response = closest(question, re.split(r"(?<=\.) ", source))  # your model goes here
    return {"question": question, "source": source, "response": response}


if __name__ == "__main__":
    Path("answers.jsonl").write_text("".join(json.dumps(answer(question)) + "\n" for question in QUESTIONS))
