"""Each architecture writes what transformers writes. The checkpoints are tiny and random, which hides no slip."""

import asyncio
import json

import pytest

from unfounded.encoders.runtime import use_int8
from unfounded.errors import ModelError
from unfounded.hub import fetch
from unfounded.models import ModelOptions, Sampling, load_model
from unfounded.models.convert import can_convert
from unfounded.models.decoder import can_decode
from unfounded.models.likelihood import Likelihood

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
    config = json.loads((tmp_path / "config.json").read_text())
    assert (can_decode(config) or can_convert(config)) == is_converted


async def test_a_prompt_and_a_reply_longer_than_a_pass_give_what_transformers_gives(tmp_path):
    import torch

    reference = save_random_model(tmp_path, "llama", {**DECODER, "max_position_embeddings": 1024})
    (tmp_path / "generation_config.json").unlink()
    config = json.loads((tmp_path / "config.json").read_text())
    (tmp_path / "config.json").write_text(json.dumps(config | {"eos_token_id": None}))
    prompt = [2 + number * 7 % 290 for number in range(300)]

    reply = await load_model(f"local:{tmp_path}").ask(words(prompt), Sampling(max_tokens=300, logprobs=0))

    written = [int(word[1:]) for word in reply.text.split()]
    odds = reference(torch.tensor([prompt + written])).logits[0, 299:-1].log_softmax(-1)
    expected = pytest.approx(odds.max(-1).values.tolist(), abs=0.01)
    assert [token.logprob for token in reply.tokens] == expected
    assert len(written) == 300
    assert Likelihood(fetch(str(tmp_path))).logprobs(words(prompt), reply.text) == expected


@pytest.mark.parametrize("case", ["llama", "t5", "gpt2"])
async def test_a_seed_gives_the_same_samples_alone_and_in_a_batch(tmp_path, case):
    save_random_model(tmp_path, *CASES[case][:2])

    async def samples(concurrency, **settings):
        model = load_model(f"local:{tmp_path}", ModelOptions(concurrency=concurrency))
        asks = [(words(prompt), Sampling(seed=seed, max_tokens=8, **settings)) for prompt in PROMPTS for seed in (1, 2)]
        return [reply.text for reply in await asyncio.gather(*(model.ask(*ask) for ask in asks))]

    together = await samples(6, temperature=3, top_p=0.9)
    assert together == await samples(1, temperature=3, top_p=0.9)
    assert len(set(together)) == 6
    assert await samples(6, temperature=3, top_p=1e-6) == await samples(6, temperature=0)


@pytest.mark.parametrize("case", ["llama", "gpt2"])
async def test_samples_follow_the_models_odds(tmp_path, case):
    import torch

    reference = save_random_model(tmp_path, *CASES[case][:2])
    odds = (reference(torch.tensor([PROMPTS[0]])).logits[0, -1] / 0.7).softmax(-1)
    model = load_model(f"local:{tmp_path}")
    asks = [model.ask(words(PROMPTS[0]), Sampling(0.7, max_tokens=1, seed=seed)) for seed in range(500)]

    drawn = [reply.text for reply in await asyncio.gather(*asks)]

    for share, token in zip(*odds.topk(3), strict=True):
        assert drawn.count(f"w{token}") / 500 == pytest.approx(share.item(), abs=0.06)


@pytest.mark.parametrize("asked", ["", "auto", "int8"])
async def test_8_bits_are_used_only_when_asked_for(tmp_path, monkeypatch, asked):
    save_random_model(tmp_path, *CASES["llama"][:2])
    monkeypatch.setenv("UNFOUNDED_PRECISION", asked)
    model, sampling = load_model(f"local:{tmp_path}"), Sampling(max_tokens=2)
    assert (await model.ask("w5 w9", sampling)).output_tokens == 2
    assert model.sent(sampling)["precision"] == ("int8" if asked == "int8" and use_int8() else "float32")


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
