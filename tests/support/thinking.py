"""Models that think before they answer, in each way that servers show it. A word is a token."""

import re

from support.chat_server import Answer, error

DRAFT = "Hmm"
ONLY_RESPONSES = error(404, "This model is only supported in v1/responses and not in v1/chat/completions.")
SPENT = error(400, "Could not finish the message because max_tokens or model output limit was reached.")

# The provider, and where reasoning is inline, what stands before it and after it.
STYLES = {
    "counted": ("openai", None),
    "spent-is-400": ("openai", None),
    "responses": ("openai", None),
    "field": ("openai", None),
    "anthropic": ("anthropic", None),
    "gemini": ("gemini", None),
    "ollama": ("ollama", None),
    "tags": ("openai", ("<think>", "</think>")),
    "closing-tag": ("openai", ("", "\n</think>\n\n")),
    "channels": (
        "openai",
        ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
    ),
    "bare-channels": ("openai", ("analysis", "assistantfinal")),
}


def thinker(server, style, name="thinker"):
    return server.model(f"{name}-{style}", STYLES[style][0])


def thinking(style, script, tokens=3000):
    """A script that thinks for `tokens`, then answers as `script` does, and stops where the request's limit says."""

    def reply(call):
        if style == "responses" and not call.path.endswith("/responses"):
            return ONLY_RESPONSES
        words = re.findall(r"\s*\S+", script(call) if callable(script) else script)
        limit = call.limit or tokens + len(words)
        thought, text = min(tokens, limit), "".join(words[: max(limit - tokens, 0)])
        finish = "length" if tokens + len(words) > limit else "stop"
        draft = " ".join([DRAFT] * thought)
        if marks := STYLES[style][1]:
            return Answer(marks[0] + draft + (marks[1] + text if text else ""), finish)
        if style == "spent-is-400" and not text:
            return SPENT
        return Answer(
            text or None, finish, draft if style in ("field", "anthropic", "ollama") else None, thought=thought
        )

    return reply
