"""Store transformers' outputs for the texts that the tests run through our BERT graphs. Needs the torch extra."""

import json
from pathlib import Path

import torch
from transformers import AutoModel, AutoModelForQuestionAnswering, AutoTokenizer

from unfounded.languages import load_language

ENGLISH = load_language("en")
EMBEDDER = ENGLISH.embedder_checkpoint
READER = ENGLISH.questions.reader_checkpoint
OUTPUT = Path(__file__).parents[1] / "tests" / "encoders" / "bert_reference.json"

BRIDGE = "The Forth Bridge opened near Edinburgh in 1890. It carries two railway tracks."
CAFE = "Zoë Ångström paid €1,200 for the café's sign 🙂 in Malmö."
# Longer than the 256 tokens that the embedder reads.
LEDGER = " ".join(f"In {1900 + year} the mill sold {17 * year + 3} sacks of flour." for year in range(38))
TEXTS = [BRIDGE, CAFE, "", LEDGER]
QUESTIONS = [("When did the bridge open?", BRIDGE), ("How many tracks are there?", BRIDGE), ("Who paid?", CAFE)]


def embeddings() -> list[dict[str, object]]:
    tokenizer, model = AutoTokenizer.from_pretrained(EMBEDDER), AutoModel.from_pretrained(EMBEDDER)
    cases: list[dict[str, object]] = []
    for text in TEXTS:
        states = model(**tokenizer(text, truncation=True, max_length=256, return_tensors="pt")).last_hidden_state
        cases.append({"text": text, "vector": rounded(torch.nn.functional.normalize(states.mean(1))[0])})
    return cases


def answers() -> list[dict[str, object]]:
    tokenizer = AutoTokenizer.from_pretrained(READER)
    model = AutoModelForQuestionAnswering.from_pretrained(READER)
    cases: list[dict[str, object]] = []
    for question, passage in QUESTIONS:
        pair = tokenizer(question, passage, return_tensors="pt", return_offsets_mapping=True)
        output = model(input_ids=pair.input_ids)
        in_passage = [index for index, text in enumerate(pair.sequence_ids()) if text == 1]
        starts, ends = output.start_logits[0, in_passage], output.end_logits[0, in_passage]
        offsets = pair.offset_mapping[0, in_passage]
        answer = passage[offsets[starts.argmax()][0] : offsets[ends.argmax()][1]]
        cases.append(
            {
                "question": question,
                "passage": passage,
                "answer": answer,
                "starts": rounded(starts),
                "ends": rounded(ends),
            }
        )
    return cases


def rounded(values: torch.Tensor) -> list[float]:
    return [round(value, 5) for value in values.tolist()]


def main() -> None:
    with torch.inference_mode():
        reference = {"embeddings": embeddings(), "answers": answers()}
    OUTPUT.write_text(json.dumps(reference) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
