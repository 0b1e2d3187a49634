"""Finding the claims that say again, in the same words or in others, what a response has said already."""

from collections.abc import Sequence

from unfounded.encoders.embeddings import load_embedder
from unfounded.encoders.nli import NliModel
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


async def repeats_by_inference(statements: Sequence[str], nli: NliModel, language: Language) -> set[int]:
    """The indices of the statements that have an earlier one's words, or follow from those nearest in meaning."""
    first = first_sayings(statements, language)
    reworded = await _implied([statements[index] for index in first], nli, language)
    return set(range(len(statements))) - {index for place, index in enumerate(first) if place not in reworded}


async def _implied(statements: Sequence[str], nli: NliModel, language: Language) -> set[int]:
    if len(statements) < 2:
        return set()
    vectors = await (await in_worker(load_embedder, language.embedder_checkpoint)).embed(statements)
    pairs = {}
    for index in range(1, len(statements)):
        similarities = vectors[:index] @ vectors[index]
        nearest = [at for at in (-similarities).argsort(kind="stable")[:_NEAREST] if similarities[at] >= _SIMILAR]
        earlier = " ".join(statements[at] for at in sorted(nearest))
        if earlier and not adds_specifics(statements[index], earlier, language):
            pairs[index] = (earlier, statements[index])
    inferences = await nli.classify(list(pairs.values()))
    return {index for index, inference in zip(pairs, inferences, strict=True) if inference.entailment >= _ENTAILED}


def adds_specifics(statement: str, earlier: str, language: Language) -> bool:
    """Whether it has a number or a name that `earlier` lacks. Inference can miss one."""
    known = language.quantities.find(earlier)
    if not all(language.quantities.is_backed(stated, known) for stated in language.quantities.find(statement)):
        return True
    terms = set(language.text.terms(earlier))
    names = [name for name in language.facts.names(statement) if not statement.startswith(name)]
    return any(terms.isdisjoint(language.text.terms(name)) for name in names)
