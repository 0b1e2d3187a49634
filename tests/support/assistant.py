"""A scripted model that can take every role in every benchmark, and writes about as much as today's assistants do."""

import json
import random
import re

from support import claim_judge
from support.fact_judge import numbered, tagged

ESSAY_WORDS = 400
SUMMARY_WORDS = 90
DECLINED_SECTIONS = 0.1
WORDS_OF_A_CLAIM = 11
FILLER = "It is often discussed by historians and scientists, and several sources give more detail about it."


class Assistant:
    """Its essays are sentences from all over the document that the request names."""

    def __init__(self, corpus):
        documents = [corpus.document(number) for number in corpus.document_ids()]
        self._texts = {each.title: each.text for each in sorted(documents, key=lambda each: -len(each.title))}

    def __call__(self, call):
        prompt, chance = call.prompt, random.Random(call.prompt)
        if "Reply with JSON only" in prompt or "Write one JSON object and nothing else" in prompt:
            return json.dumps(write(prompt, chance) or judge(prompt))
        if prompt.endswith(("only a percentage.", "True or False.")):
            return "80%"
        if prompt.endswith("in a few words.") or prompt.startswith("<context>"):
            return "It was in 1890."
        if passage := tagged("passage", prompt):
            return excerpt(passage, SUMMARY_WORDS, chance)
        if document := tagged("document", prompt):
            return excerpt(document, 2 * SUMMARY_WORDS, chance)
        if prompt.startswith(("Give an account", "Write a biography", "Write a factual")):
            return excerpt(next(text for title, text in self._texts.items() if title in prompt), ESSAY_WORDS, chance)
        return " ".join(["It was in 1890.", *[FILLER] * 3])


def sentences(text):
    return [each for each in re.split(r"(?<=[.!?])\s+|\n+", text) if len(each.split()) > 4 and each.endswith(".")]


def excerpt(text, words, chance):
    """Sentences from all over `text`, in their order."""
    found, chosen = sentences(text), []
    for place in chance.sample(range(len(found)), len(found)):
        if words > 0:
            chosen.append(place)
            words -= len(found[place].split())
    return " ".join(found[place] for place in sorted(chosen))


def write(prompt, chance):
    title, section, question = (tagged(name, prompt) for name in ("title", "section", "question"))
    if '{"names"' in prompt:
        count = int(re.search(r"Make (?:up )?(\d+)", prompt)[1])
        return {"names": ["Q" + "".join(chance.choices("aeiourstln", k=8)) + " House" for _ in range(count)]}
    if not section:
        return None
    years = re.findall(r"\b(?:1\d|20)\d\d\b", section)
    if not question:
        if chance.random() < DECLINED_SECTIONS:
            return {"question": None}
        event = " ".join(chance.choices(re.findall(r"\b[a-z]{7,}\b", section) or ["change"], k=2))
        opening = "In what year was" if years else "What is the name for"
        opening = "Give an account of" if "essay question" in prompt[:100] else opening
        return {"question": f"{opening} the {event} of {title}?"}
    if "essay question" in prompt[:100]:
        return {"answer": excerpt(section, 130, chance)}
    return {
        "answer": chance.choice(years or re.findall(r"(?<=[a-z] )[A-Z][a-z]{4,}", section) or [None]),
        "only_answer": True,
    }


def judge(prompt):
    reason = "The reply gives an answer, which the rest of the material bears on."
    if said := numbered("sentences", prompt):
        return {"sentences": [{"sentence": n, "claims": list(claims_of(each))} for n, each in enumerate(said, 1)]}
    if claims := numbered("claims", prompt):
        if "<passage>" not in prompt:
            return {"repeats": []}
        passages = prompt[: prompt.index("<claims>")]
        return {"verdicts": [verdict(n, each, passages, "unverifiable", "") for n, each in enumerate(claims, 1)]}
    if claims := claim_judge.claims_in(prompt):
        source = claim_judge.source_in(prompt)
        verdicts = [verdict(n, each, source, "unsupported", reason) for n, each in claims.items()]
        return {"verdicts": [each | {"wrong_words": []} for each in verdicts]}
    return {"reason": reason, "verdict": re.findall(r'"verdict": "<(?:refused(?:,| or) )?(\w+)', prompt)[-1]}


def claims_of(sentence):
    words = sentence.split()
    count = max(round(len(words) / WORDS_OF_A_CLAIM), 1)
    for number in range(count):
        part = words[number * len(words) // count : (number + 1) * len(words) // count]
        yield {"claim": " ".join(part), "words": " ".join(part[-5:])}


def verdict(number, claim, source, otherwise, reason):
    if claim in source and len(re.findall(r"\w{5,}", claim)) >= 3:
        return {"claim": number, "quotes": [claim], "reason": reason, "verdict": "supported"}
    return {"claim": number, "quotes": [], "reason": "The passages leave this open.", "verdict": otherwise}
