"""The check that needs no source: ask the same model again, and see whether it says the same."""

from statistics import fmean

from pydantic import Field

from unfounded import loop
from unfounded.errors import InputError
from unfounded.judging.steps import results
from unfounded.judging.steps.consistency import Comparer, entropy, read_alone
from unfounded.languages import load_language
from unfounded.languages.per_language import choose_language
from unfounded.languages.recognition import AUTO
from unfounded.models import Model, ModelOptions, ModelSpec, Sampling, load_model
from unfounded.records import Claim, Failure, Record, Row, Status

MOST_SAMPLES = 100
_MAJORITY = 0.5


class SelfCheck(Record):
    """How far a model agrees with itself. The figures are None unless `status` is "ok".

    Attributes:
        agreement: The mean score of the claims, and None if there is no claim.
        claims: The statements of the response. A score is the share of the samples that imply it; one that fewer than
            half imply is `unsupported`.
        entropy: Semantic entropy, in nats. It compares whole samples, so it says little about long ones.
        meanings: A number for each sample, the same for those that mean the same.
    """

    status: Status
    response: str
    agreement: float | None = None
    claims: list[Claim] = Field(default_factory=list)
    entropy: float | None = None
    samples: list[str] = Field(default_factory=list)
    meanings: list[int] = Field(default_factory=list)
    error: Failure | None = None


def self_check(
    model: ModelSpec,
    prompt: str,
    response: str | None = None,
    *,
    samples: int = 10,
    max_tokens: int = 512,
    lang: str = AUTO,
    concurrency: int | None = None,
    rpm: float | None = None,
    timeout: float | None = None,
    send_key: bool = False,
) -> SelfCheck:
    """Check a response to any prompt against other samples of the same model, drawn at temperature 1.

    Args:
        model: A model's name, or a function from a prompt to a reply. It must be able to vary its replies.
        prompt: What the model is asked.
        response: The reply to check. By default the model is asked for one, at temperature 0.
        samples: How many more replies to draw, from 2 to 100.
        max_tokens: The most tokens in each reply.
        lang: The language of the replies. By default it is told from the response and the prompt.
        concurrency: Calls in flight at once.
        rpm: The most requests in a minute.
        timeout: Seconds for one attempt at a call.
        send_key: Whether the provider's key may go to a server named with @URL.

    Raises:
        UnfoundedError: An argument is out of range, or no call to the model can succeed.
    """
    if not (isinstance(samples, int) and 2 <= samples <= MOST_SAMPLES):
        raise InputError(f"samples must be a whole number from 2 to {MOST_SAMPLES}, not {samples!r}.")
    if not (isinstance(prompt, str) and prompt.strip() and isinstance(response, str | None)):
        raise InputError("The prompt must be text that is not empty, and the response text or None.")
    load_language(choose_language(lang, prompt))  # an unknown code or a missing extra fails before any call
    subject = load_model(model, ModelOptions(concurrency=concurrency, rpm=rpm, timeout=timeout, send_key=send_key))
    return loop.run(_self_check(subject, prompt, response, samples, max_tokens, lang))


async def _self_check(
    model: Model, prompt: str, response: str | None, count: int, max_tokens: int, lang: str
) -> SelfCheck:
    async with model:
        if response is None:
            reply = await model.ask(prompt, Sampling(temperature=0, max_tokens=max_tokens))
            if reply.failure and not reply.text:
                return SelfCheck(status="error", response="", error=reply.failure)
            response = reply.text
        language = load_language(choose_language(lang, response, [prompt]))
        if results.empty(Row(response=response)):
            return SelfCheck(status="empty", response=response)
        findings = await read_alone(response, prompt, language)
        if any(each.declines for each in findings) and not any(each.claims for each in findings):
            return SelfCheck(status="refused", response=response)
        drawn = await loop.gather(model.ask(prompt, sample_settings(seed, max_tokens)) for seed in range(count))
    if failure := next((each.failure for each in drawn if each.failure and not each.text), None):
        return SelfCheck(status="error", response=response, error=failure)

    samples, comparer = [each.text for each in drawn], Comparer(prompt, language)
    support, meanings = await comparer.support(findings, samples), await comparer.meanings(samples)
    return SelfCheck(
        status="ok",
        response=response,
        agreement=fmean(share for _, share in support) if support else None,
        claims=[
            results.claim_of(statement, "supported" if share >= _MAJORITY else "unsupported", share)
            for statement, share in support
        ],
        entropy=entropy(meanings),
        samples=samples,
        meanings=meanings,
    )


def sample_settings(seed: int, max_tokens: int | None) -> Sampling:
    """The model's own distribution, neither sharpened nor cut short."""
    return Sampling(temperature=1, top_p=1, max_tokens=max_tokens, seed=seed)
