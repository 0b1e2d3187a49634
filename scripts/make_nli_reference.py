"""Store transformers' logits for the pairs that the tests run through our own graph. Needs the torch extra."""

import json
from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

CHECKPOINTS = ["MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli", "cross-encoder/nli-deberta-v3-small"]
OUTPUT = Path(__file__).parents[1] / "tests" / "encoders" / "nli_reference.json"

BRIDGE = "The Forth Bridge opened near Edinburgh in 1890. It carries two railway tracks."
# Long enough to reach the distances that share a position bucket.
LEDGER = " ".join(f"In {1900 + year} the mill sold {17 * year + 3} sacks of flour." for year in range(38))
PAIRS = [
    (BRIDGE, "Trains cross the Forth Bridge."),
    (BRIDGE, "The Forth Bridge opened in 1980."),
    (BRIDGE, "The Forth Bridge was painted by a Frenchman."),
    ("Zoë paid €1,200 for the café's sign 🙂", "The sign cost 1.2 thousand euros."),
    ("", "Nothing is known."),
    (LEDGER, "The mill sold 20 sacks in 1901."),
]


def main() -> None:
    logits = {}
    for name in CHECKPOINTS:
        tokenizer = AutoTokenizer.from_pretrained(name)
        model = AutoModelForSequenceClassification.from_pretrained(name, dtype=torch.float32).eval()
        with torch.inference_mode():
            outputs = [model(**tokenizer(*pair, return_tensors="pt")).logits[0].tolist() for pair in PAIRS]
        logits[name] = [[round(value, 5) for value in output] for output in outputs]
    OUTPUT.write_text(json.dumps({"pairs": PAIRS, "logits": logits}) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
