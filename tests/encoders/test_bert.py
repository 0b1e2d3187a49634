import json
from pathlib import Path

import numpy as np
import pytest

from unfounded.encoders.embeddings import Embedder, load_embedder
from unfounded.encoders.qa import Reader, load_reader
from unfounded.encoders.runtime import load_tokenizer
from unfounded.errors import ModelError
from unfounded.hub import fetch
from unfounded.languages import load_language

ENGLISH = load_language("en")
EMBEDDER = ENGLISH.embedder_checkpoint
READER = ENGLISH.questions.reader_checkpoint
REFERENCE = json.loads(Path(__file__).with_name("bert_reference.json").read_text(encoding="utf-8"))
TEXTS = [case["text"] for case in REFERENCE["embeddings"]]
VECTORS = np.array([case["vector"] for case in REFERENCE["embeddings"]])


def test_embeddings_in_full_precision_match_transformers():
    np.testing.assert_allclose(Embedder(fetch(EMBEDDER), int8=False).embed_now(TEXTS), VECTORS, atol=1e-4)


async def test_embeddings_in_the_precision_chosen_for_this_cpu_stay_close():
    vectors = await load_embedder(EMBEDDER).embed(TEXTS)
    assert (vectors * VECTORS).sum(axis=1).min() > 0.995
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)


async def test_an_embedding_does_not_depend_on_the_other_texts():
    together = await load_embedder(EMBEDDER).embed(TEXTS)
    assert (together[1] == load_embedder(EMBEDDER).embed_now(TEXTS[1:2])[0]).all()


def test_no_texts_give_a_matrix_without_rows():
    assert load_embedder(EMBEDDER).embed_now([]).shape == (0, 384)


def test_reader_in_full_precision_matches_transformers():
    checkpoint = fetch(READER)
    reader, tokenizer = Reader(checkpoint, int8=False), load_tokenizer(checkpoint)
    for case in REFERENCE["answers"]:
        ids = (tokenizer.encode(case[text], add_special_tokens=False).ids for text in ("question", "passage"))
        np.testing.assert_allclose(reader.logits(*ids)[0].T, [case["starts"], case["ends"]], atol=2e-3)


@pytest.mark.parametrize("case", REFERENCE["answers"], ids=lambda case: case["question"])
def test_reader_gives_the_answer_that_transformers_gives(case):
    answer = load_reader(READER).answer(case["question"], case["passage"])
    assert answer.text == case["passage"][answer.start : answer.end] == case["answer"]
    assert 0.5 < answer.score <= 1


@pytest.mark.parametrize(("before", "after"), [(0, 48), (35, 13), (40, 8), (52, 30), (82, 0)])
def test_an_answer_is_found_wherever_it_lies_in_a_long_passage(before, after):
    filler = "The fields were quiet and nothing happened. "
    passage = f"{filler * before}The lighthouse was designed by Ada Quill. {filler * after}"
    assert load_reader(READER).answer("Who designed the lighthouse?", passage).text == "Ada Quill"


@pytest.mark.parametrize("passage", ["", " \n", "\ud83d"])
def test_a_passage_without_words_gives_an_empty_answer(passage):
    assert load_reader(READER).answer("Who?", passage) == ("", 0, 0, 0.0, 0.0)


def test_a_checkpoint_for_another_job_is_refused_by_name():
    with pytest.raises(ModelError, match="flan-t5-small is not a plain BERT"):
        load_embedder("google/flan-t5-small")
    with pytest.raises(ModelError, match="no weights called qa_outputs"):
        load_reader(EMBEDDER)
