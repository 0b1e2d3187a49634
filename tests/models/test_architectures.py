"""Each architecture writes what transformers writes. The checkpoints are tiny and random, which hides no slip."""

import asyncio
import json

import pytest

from unfounded.errors import ModelError
from unfounded.models import Sampling, load_model
from unfounded.models.convert import can_convert

pytestmark = pytest.mark.torch

WORDS = 300
PROMPTS = [[5, 9, 200, 17], [*range(20, 60)], [7, 7, 8, 250, 31, 99, 4]]
DECODER = {
    "hidden_size": 32,
    "intermediate_size": 48,
    "num_hidden_layers": 2,
    "num_attention_heads": 4,
    "num_key_value_heads": 2,
    "max_position_embeddings": 128,
}
T5 = {"d_model": 32, "d_ff": 48, "d_kv": 16, "num_layers": 2, "num_heads": 3, "decoder_start_token_id": 0}
LLAMA3_ROPE = {
    "rope_type": "llama3",
    "rope_theta": 500.0,
    "factor": 8.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 32,
}
CASES = {
    "llama": ("llama", {**DECODER, "tie_word_embeddings": True, "attention_bias": True, "mlp_bias": True}, True),
    "llama3": ("llama", {**DECODER, "rope_parameters": LLAMA3_ROPE}, True),
    "mistral": ("mistral", {**DECODER, "sliding_window": None, "head_dim": 16}, True),
    "qwen2": ("qwen2", {**DECODER, "num_key_value_heads": 1}, True),
    "qwen3": ("qwen3", {**DECODER, "head_dim": 16}, True),
    "t5": ("t5", T5, True),
    "flan-t5": ("t5", {**T5, "feed_forward_proj": "gated-gelu", "tie_word_embeddings": False}, True),
    "windowed": ("mistral", {**DECODER, "sliding_window": 8}, False),
    "gpt2": ("gpt2", {"n_embd": 32, "n_layer": 2, "n_head": 4, "n_positions": 128}, False),
    "silu-t5": ("t5", {**T5, "feed_forward_proj": "gated-silu"}, False),
}


@pytest.fixture(autouse=True)
def exact_and_apart(tmp_path, monkeypatch):
    monkeypatch.setenv("UNFOUNDED_PRECISION", "fp32")
    monkeypatch.setenv("UNFOUNDED_CACHE", str(tmp_path / "cache"))


def save_random_model(folder, kind, settings):
    import torch
    import transformers
    from tokenizers import Tokenizer, models, pre_tokenizers

    torch.manual_seed(0)
    tokens = {"vocab_size": WORDS, "pad_token_id": 0, "bos_token_id": 2, "eos_token_id": 1}
    config = transformers.AutoConfig.for_model(kind, **tokens, **settings)
    auto = transformers.AutoModelForSeq2SeqLM if kind == "t5" else transformers.AutoModelForCausalLM
    model = auto.from_config(config).eval()
    for weights in model.parameters():  # as made, biases are 0 and norms are 1, and would pass if left out
        weights.data += 0.4 * torch.randn_like(weights)
    model.save_pretrained(folder, max_shard_size="40KB")
    tokenizer = Tokenizer(models.WordLevel({f"w{number}": number for number in range(WORDS)}, "w0"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))
    return model


def words(tokens):
    return " ".join(f"w{token}" for token in tokens if token != 1)


@pytest.mark.parametrize("case", CASES)
async def test_a_batch_gives_what_transformers_gives_one_by_one(tmp_path, case):
    import torch

    kind, settings, is_converted = CASES[case]
    reference = save_random_model(tmp_path, kind, settings)
    expected = []
    for prompt in PROMPTS:
        tokens = reference.generate(torch.tensor([prompt]), max_new_tokens=12)[0].tolist()
        expected.append(words(tokens[1 if kind == "t5" else len(prompt) :]))

    model = load_model(f"local:{tmp_path}")
    replies = await asyncio.gather(*(model.ask(words(prompt), Sampling(max_tokens=12)) for prompt in PROMPTS))
    assert [reply.text for reply in replies] == expected
    assert len(set(" ".join(expected).split())) > 3
    assert can_convert(json.loads((tmp_path / "config.json").read_text())) == is_converted


@pytest.mark.parametrize("case", ["llama", "gpt2"])
async def test_a_reply_stops_where_the_context_ends(tmp_path, case):
    save_random_model(tmp_path, *CASES[case][:2])
    reply = await load_model(f"local:{tmp_path}").ask(words(range(3, 128)), Sampling(temperature=0, max_tokens=50))
    assert (reply.input_tokens, reply.output_tokens, reply.failure.kind) == (125, 3, "truncated")


async def test_a_checkpoints_own_code_is_never_run(tmp_path):
    save_random_model(tmp_path, *CASES["gpt2"][:2])
    config = json.loads((tmp_path / "config.json").read_text())
    own_code = {"model_type": "mine", "auto_map": {"AutoConfig": "mine.Config", "AutoModelForCausalLM": "mine.Model"}}
    (tmp_path / "config.json").write_text(json.dumps(config | own_code))
    (tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    with pytest.raises(ModelError, match="own code is never run"):
        await load_model(f"local:{tmp_path}").ask("w5")
    assert not (tmp_path / "ran").exists()
