"""Finding the claims that say again, in the same words or in others, what a response has said already."""

from collections.abc import Sequence

from unfounded.encoders.embeddings import load_embedder
from unfounded.encoders.nli import load_nli
from unfounded.encoders.runtime import in_worker
from unfounded.languages import Language

_SIMILAR = 0.6  # cosine similarity below which an earlier claim is not worth an inference
_NEAREST = 3  # read together, as one sentence may repeat what was said in three
_ENTAILED = 0.8


def first_sayings(statements: Sequence[str], language: Language) -> list[int]:
    """The index of each statement whose words, case and punctuation aside, no earlier one has."""
    first: dict[tuple[str, ...], int] = {}
    for index, statement in enumerate(statements):
        first.setdefault(tuple(word.text.casefold() for word in language.text.words(statement)), index)
    return list(first.values())


async def repeats_by_inference(statements: Sequence[str], language: Language) -> set[int]:
    """The indices of the statements that follow from the earlier ones nearest in meaning."""
    if len(statements) < 2:
        return set()
    vectors = await (await in_worker(load_embedder, language.embedder_checkpoint)).embed(statements)
    pairs = {}
    for index in range(1, len(statements)):
        similarities = vectors[:index] @ vectors[index]
        nearest = [at for at in (-similarities).argsort(kind="stable")[:_NEAREST] if similarities[at] >= _SIMILAR]
        earlier = " ".join(statements[at] for at in sorted(nearest))
        if earlier and not _adds_specifics(statements[index], earlier, language):
            pairs[index] = (earlier, statements[index])
    nli = await in_worker(load_nli, language.nli_checkpoint)
    inferences = await nli.classify(list(pairs.values()))
    return {index for index, inference in zip(pairs, inferences, strict=True) if inference.entailment >= _ENTAILED}


def _adds_specifics(statement: str, earlier: str, language: Language) -> bool:
    """A new number or name is never a repeat. Inference can miss one, and a false claim would then go unjudged."""
    known = language.quantities.find(earlier)
    if not all(language.quantities.is_backed(stated, known) for stated in language.quantities.find(statement)):
        return True
    terms = set(language.text.terms(earlier))
    names = [name for name in language.facts.names(statement) if not statement.startswith(name)]
    return any(terms.isdisjoint(language.text.terms(name)) for name in names)
