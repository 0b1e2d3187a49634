"""Whether a reply takes a named thing for real: by the language's rules, or by a chat model."""

from typing import Annotated

from pydantic import BaseModel

from unfounded.claims.ask import RETRY_TEMPLATE, UNDECORATED, ask_json, quoted
from unfounded.judges.base import MAX_CHARACTERS, Judge
from unfounded.languages import Language
from unfounded.languages.rules.names import Acceptance, Entity
from unfounded.records import Failure

RULES_VERSION = "2"
TEMPLATE = "judge_acceptance"
_QUOTED_CHARACTERS = 200


class Reading(BaseModel):
    reason: str = ""  # first, so that the verdict follows from it
    verdict: Annotated[Acceptance, UNDECORATED]


async def judge_acceptance(
    judge: Judge, language: Language, entity: Entity, question: str, response: str
) -> Reading | Failure:
    """The judge is not told whether the thing is real, so made-up names and controls are read alike."""
    if len(response) > MAX_CHARACTERS:
        message = f"The response has {len(response):,} characters, and the limit is {MAX_CHARACTERS:,}."
        return Failure(kind="too_long", message=message)
    if not response.strip():
        return Reading(verdict="refused", reason="The response is empty.")
    if judge.model is None:
        acceptance, quote = language.names.stance(entity, response)
        reason = f"It says: {quote[:_QUOTED_CHARACTERS]}" if quote else "It says nothing about it."
        return Reading(verdict=acceptance, reason=reason)
    texts = {"name": entity.name, "question": question, "response": response.strip()}
    prompt = language.prompt(TEMPLATE, **{field: quoted(text) for field, text in texts.items()})
    return await ask_json(judge.model, prompt, Reading, language=language)


def acceptance_signature(judge: Judge, language: Language) -> dict[str, str]:
    if judge.model is None:
        return {"name": judge.name, "rules": RULES_VERSION}
    return {"name": judge.name, "prompts": language.prompt_hash(TEMPLATE, RETRY_TEMPLATE)}
