"""A scripted judge for `--method llm`. It reads the real prompt, and knows only what the prompt shows it."""

import json
import re


def claims_in(prompt):
    return {int(number): text for number, text in re.findall(r'<claim number="(\d+)">(.*?)</claim>', prompt)}


def source_in(prompt):
    return prompt[prompt.index("<source>") : prompt.index("</source>")]


def entry(number, verdict, *quotes, wrong_words=()):
    return {"claim": number, "quotes": quotes, "reason": "Scripted.", "verdict": verdict, "wrong_words": wrong_words}


def reply(*entries):
    return json.dumps({"verdicts": entries})


def verbatim_judge(call):
    """Supports a claim exactly when the source in front of it has the same words, citations aside."""
    source = source_in(call.prompt)
    return reply(
        *(
            entry(number, "supported", text) if text in source else entry(number, "unsupported")
            for number, written in claims_in(call.prompt).items()
            for text in [re.sub(r" ?\[\d\]", "", written)]
        )
    )
