"""A small corpus, and a scripted chat model that judges facts by looking for their exact words."""

import json
import re

from unfounded.corpus import add_corpus

DOCUMENTS = {
    "Forth Bridge": [
        "The Forth Bridge opened near Edinburgh in 1890.",
        "The Forth Bridge carries two railway tracks.",
        "Benjamin Baker designed the Forth Bridge.",
        "The Forth Bridge is made of steel.",
    ],
    "Marie Curie": [
        "Marie Curie was born in Warsaw.",
        "Marie Curie discovered radium in 1898.",
        "Marie Curie won two Nobel Prizes.",
        "Marie Curie died in 1934.",
    ],
    "Jane Austen": [
        "Jane Austen was born in Steventon.",
        "Jane Austen wrote six novels.",
        "Jane Austen published Emma in 1815.",
        "Jane Austen is buried in Winchester Cathedral.",
    ],
    "Edinburgh": ["Edinburgh is the capital of Scotland."],
}


def make_corpus(folder):
    """It is called "facts"."""
    path = folder / "facts.jsonl"
    rows = [{"title": title, "text": " ".join(sentences)} for title, sentences in DOCUMENTS.items()]
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return add_corpus(path, name="facts")


def judge(prompt):
    """A sentence is one claim. One that a passage holds with other digits is refuted."""
    if sentences := numbered("sentences", prompt):
        return json.dumps({"sentences": [extracted(n, text) for n, text in enumerate(sentences, 1)]})
    claims = numbered("claims", prompt)
    if "<passage>" in prompt:
        passages = prompt[: prompt.index("<claims>")]
        return json.dumps({"verdicts": [verdict(n, claim, passages) for n, claim in enumerate(claims, 1)]})
    if claims:
        return json.dumps({"repeats": [n for n, claim in enumerate(claims, 1) if claim.startswith("Again,")]})
    return json.dumps({"verdict": "refused" if tagged("reply", prompt).startswith("I don't") else "answered"})


def extracted(number, text):
    claims = [] if text.startswith("I ") else [{"claim": text, "words": text}]
    return {"sentence": number, "claims": claims, "declines": text.startswith("I don't")}


def verdict(number, claim, passages):
    found = re.search(re.sub(r"\d+", r"\\d+", re.escape(claim)), passages)
    label = "unverifiable" if not found else "supported" if found[0] == claim else "refuted"
    return {"claim": number, "quotes": [found[0] if found else "Nothing says so."], "verdict": label}


def numbered(tag, prompt):
    return re.findall(r"(?m)^\d+\. (.*)", tagged(tag, prompt))


def tagged(tag, prompt):
    found = re.search(rf"(?s)<{tag}>\n?(.*?)\n?</{tag}>", prompt)
    return found[1] if found else ""
