"""Each preset on a tiny checkpoint of its architecture, against transformers used as the preset's authors use it."""

import json
import shutil
import sys

import pytest
from support.documents import write_folder

import unfounded
from unfounded.encoders.nli import load_nli
from unfounded.encoders.presets import PRESETS
from unfounded.errors import MissingExtraError, ModelError
from unfounded.hub import fetch

pytestmark = pytest.mark.torch

SOURCE = "Harrow Mill opened in 1891.\nIt made {wool} blankets."
CLAIM = "The mill opened in 1981."
SMALL = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 32}
LOUD = {"initializer_range": 0.5}  # so that one token more or less moves the score
NLI_LABELS = {"id2label": {0: "CONTRADICTION", 1: "NEUTRAL", 2: "ENTAILMENT"}}


class Tiny:
    def __init__(self, folder, kind, config, tokenizer):
        import torch

        torch.manual_seed(0)
        self.folder, self.model, self.tokenizer = folder, kind(config).eval().requires_grad_(False), tokenizer
        self.model.save_pretrained(folder)
        tokenizer.save_pretrained(folder)

    def logits(self, *texts, **inputs):
        return self.model(**self.tokenizer(*texts, return_tensors="pt"), **inputs).logits[0]


@pytest.fixture(scope="module")
def hf():
    import transformers

    return transformers


@pytest.fixture(scope="module")
def tiny(hf, tmp_path_factory):
    from tokenizers.pre_tokenizers import ByteLevel

    tokens = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", *sorted(ByteLevel.alphabet())]
    letters = hf.RobertaTokenizer(vocab={token: number for number, token in enumerate(tokens)}, merges=[])
    deberta, t5, bert = (
        fetch(name).folder
        for name in (
            "cross-encoder/nli-deberta-v3-small",
            "google/flan-t5-small",
            "sentence-transformers/all-MiniLM-L6-v2",
        )
    )
    t5_words = hf.AutoTokenizer.from_pretrained(t5)
    roberta = {"vocab_size": len(tokens), "max_position_embeddings": 514, **SMALL, **LOUD}
    ids = {"pad_token_id": 1, "bos_token_id": 0, "cls_token_id": 0, "eos_token_id": 2, "sep_token_id": 2}
    t5_size = {"d_model": 16, "d_kv": 8, "d_ff": 32, "num_layers": 2, "num_decoder_layers": 1, "num_heads": 2}
    recipes = {
        "roberta": (hf.RobertaForSequenceClassification, hf.RobertaConfig(**roberta), letters),
        "roberta-nli": (hf.RobertaForSequenceClassification, hf.RobertaConfig(**roberta, **NLI_LABELS), letters),
        "bert-nli": (
            hf.BertForSequenceClassification,
            hf.BertConfig(**SMALL, **LOUD, **NLI_LABELS),
            hf.AutoTokenizer.from_pretrained(bert),
        ),
        "deberta": (
            hf.DebertaV2ForSequenceClassification,
            hf.AutoConfig.from_pretrained(deberta, num_labels=2, pooler_hidden_size=16, **SMALL, **LOUD),
            hf.AutoTokenizer.from_pretrained(deberta),
        ),
        "t5": (hf.T5ForConditionalGeneration, hf.AutoConfig.from_pretrained(t5, **t5_size), t5_words),
        "t5-tokens": (
            hf.T5ForTokenClassification,
            hf.AutoConfig.from_pretrained(t5, **t5_size, initializer_factor=0.5),
            t5_words,
        ),
        "modernbert": (
            hf.ModernBertForTokenClassification,
            hf.ModernBertConfig(vocab_size=len(tokens), **SMALL, **LOUD, **ids, id2label={0: "supported", 1: "other"}),
            letters,
        ),
    }
    return {name: Tiny(tmp_path_factory.mktemp(name), *recipe) for name, recipe in recipes.items()}


@pytest.fixture
def hhem(tiny, tmp_path):
    """Laid out as HHEM-2.1-Open is: no tokenizer, a T5 under `t5.`, and code of its own."""
    from safetensors.numpy import load_file, save_file

    weights = load_file(tiny["t5-tokens"].folder / "model.safetensors")
    weights.pop("transformer.encoder.embed_tokens.weight", None)  # it holds only `shared`
    save_file({f"t5.{name}": value for name, value in weights.items()}, tmp_path / "model.safetensors")
    config = {"architectures": ["HHEMv2ForSequenceClassification"], "model_type": "HHEMv2Config"}
    return with_own_code(tmp_path, config | {"foundation": str(tiny["t5"].folder)})


def with_own_code(folder, config):
    auto_map = {"AutoConfig": "own.Config", "AutoModelForSequenceClassification": "own.Model"}
    (folder / "config.json").write_text(json.dumps(config | {"auto_map": auto_map}))
    (folder / "own.py").write_text(f"open({str(folder / 'ran')!r}, 'w').close()")
    return folder


def close_to(probability):
    assert 1e-3 < probability < 1 - 1e-3  # or any input would match
    return pytest.approx(float(probability), abs=2e-5)


@pytest.mark.parametrize("name", ["roberta-nli", "bert-nli"])
def test_any_nli_classifier_gives_its_own_probabilities(tiny, name):
    contradiction, neutral, entailment = tiny[name].logits(SOURCE, CLAIM).softmax(-1).tolist()
    inference = load_nli(str(tiny[name].folder)).infer(SOURCE, CLAIM)
    assert inference == pytest.approx((entailment, neutral, contradiction), abs=2e-5)


@pytest.mark.parametrize("prefix", ["hhem:", ""])
def test_hhem_is_read_at_its_first_token_without_its_code(tiny, hhem, prefix):
    prompt = f"<pad> Determine if the hypothesis is true given the premise?\n\nPremise: {SOURCE}\n\nHypothesis: {CLAIM}"
    expected = tiny["t5-tokens"].logits(prompt)[0].softmax(-1)[1]
    assert load_nli(f"{prefix}{hhem}").infer(SOURCE, CLAIM).entailment == close_to(expected)
    assert not (hhem / "ran").exists()


@pytest.mark.parametrize("name", ["roberta", "deberta"])
def test_minicheck_joins_the_texts_with_the_end_token(tiny, name):
    expected = tiny[name].logits(tiny[name].tokenizer.eos_token.join([SOURCE, CLAIM])).softmax(-1)[1]
    assert load_nli(f"minicheck-{name}:{tiny[name].folder}").infer(SOURCE, CLAIM).entailment == close_to(expected)


def test_minicheck_flan_t5_weighs_the_tokens_of_0_and_1(tiny):
    import torch

    t5 = tiny["t5"]
    logits = t5.logits(f"predict: {SOURCE}</s>{CLAIM}", decoder_input_ids=torch.tensor([[0]]))[0]
    expected = logits[[t5.tokenizer.encode(digit)[0] for digit in "01"]].softmax(-1)[1]
    assert load_nli(f"minicheck-flan-t5:{t5.folder}").infer(SOURCE, CLAIM).entailment == close_to(expected)


@pytest.mark.parametrize(("preset", "name"), [("roberta", "roberta"), ("deberta", "deberta"), ("flan-t5", "t5")])
def test_minicheck_loads_by_name_from_pickled_weights(tiny, tmp_path, monkeypatch, preset, name):
    import torch
    from huggingface_hub import constants

    repository = tmp_path / f"models--{PRESETS[f'minicheck-{preset}'].repository.replace('/', '--')}"
    snapshot = shutil.copytree(
        tiny[name].folder, repository / "snapshots" / "c", ignore=lambda *_: ["model.safetensors"]
    )
    torch.save(tiny[name].model.state_dict(), snapshot / "pytorch_model.bin")
    write_folder(repository, {"refs/main": "c"})
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setenv("UNFOUNDED_CACHE", str(tmp_path / "cache"))
    expected = load_nli(f"minicheck-{preset}:{tiny[name].folder}").infer(SOURCE, CLAIM).entailment
    assert load_nli(f"minicheck-{preset}").infer(SOURCE, CLAIM).entailment == close_to(expected)


def test_factcg_runs_without_torch(tiny, monkeypatch):
    question = f'Choose your answer: based on the paragraph above can we conclude that "{CLAIM}"?'
    logits = tiny["deberta"].logits(f"{SOURCE}\n\n{question}\n\nOPTIONS:\n- Yes\n- No\nI think the answer is ")
    expected = logits.softmax(-1)[1].item()
    monkeypatch.setitem(sys.modules, "transformers", None)
    assert load_nli(f"factcg:{tiny['deberta'].folder}").infer(SOURCE, CLAIM).entailment == close_to(expected)


@pytest.mark.parametrize(
    ("question", "prompt"),
    [
        ("", f"Summarize the following text:\npassage 1: {SOURCE}\noutput:"),
        (
            "When?",
            "Briefly answer the following question:\nWhen?\nBear in mind that your response should be strictly based "
            f"on the following 1 passages:\npassage 1: {SOURCE}\nIn case the passages do not contain the necessary "
            'information to answer the question, please reply with: "Unable to answer based on given passages."\n'
            "output:",
        ),
    ],
    ids=["summary", "question"],
)
def test_lettucedetect_doubts_each_token_of_the_claim(tiny, question, prompt):
    expected = tiny["modernbert"].logits(prompt, CLAIM)[-len(CLAIM) - 1 : -1].softmax(-1)[:, 1].tolist()
    assessment = load_nli(f"lettucedetect:{tiny['modernbert'].folder}").assess(SOURCE, CLAIM, question)
    assert [token.doubt for token in assessment.doubts] == pytest.approx(expected, abs=1e-4)
    assert assessment.doubt_between(4, 8) == pytest.approx(max(expected[4:8]), abs=1e-4)
    assert assessment.inference.entailment == pytest.approx(1 - max(expected), abs=1e-4)


def test_check_marks_the_words_that_a_token_classifier_doubts(tiny, tmp_path):
    """A model that doubts only the letter z, in a claim that word overlap finds no fault with."""
    real = tiny["modernbert"]
    rigged = Tiny(tmp_path, type(real.model), real.model.config, real.tokenizer)
    for name, weight in rigged.model.named_parameters():
        weight.fill_(float("norm" in name))
    rigged.model.model.embeddings.tok_embeddings.weight[real.tokenizer.convert_tokens_to_ids("z"), 0] = 1
    rigged.model.head.dense.weight[0, 0] = rigged.model.classifier.weight[1, 0] = 5
    rigged.model.classifier.bias[1] = -5
    rigged.model.save_pretrained(tmp_path)

    text = "The mill opened in 1891. It made zinc buckets."
    checker = unfounded.Checker(checkpoint=f"lettucedetect:{tmp_path}")
    result = checker.check(text, text)
    assert [claim.label for claim in result.claims] == ["supported", "unsupported"]
    assert [span.text for span in result.spans] == ["zinc"]
    assert checker.signature["checkpoint"] == f"lettucedetect:{tmp_path}"
    assert "uncalibrated" in checker.signature["weights"]


def test_nothing_of_a_long_pair_is_cut_off(tiny, monkeypatch):
    model, read = load_nli(f"minicheck-roberta:{tiny['roberta'].folder}"), []
    logits = model._classifier.logits
    monkeypatch.setattr(model._classifier, "logits", lambda encoding: read.append(encoding.ids) or logits(encoding))
    facts, claims = (
        [f"{name} {number} é😀." for number in range(count)] for name, count in [("Fact", 60), ("Claim", 40)]
    )
    model.infer(" ".join(facts), " ".join(claims))
    texts = tiny["roberta"].tokenizer.batch_decode(read)
    assert max(map(len, read)) <= 512
    assert all(any(fact in text and claim in text for text in texts) for fact in facts for claim in claims[::39])


def test_a_separator_in_a_text_is_text(tiny):
    model = load_nli(f"minicheck-roberta:{tiny['roberta'].folder}")
    assert model.infer("a</s>b", "c \ud83d") != model.infer("a", "b</s>c \ud83d")


def test_a_presets_hub_id_selects_it(tiny, monkeypatch):
    checkpoints = {PRESETS["factcg"].repository: fetch(str(tiny["deberta"].folder))}
    expected = load_nli(f"factcg:{tiny['deberta'].folder}").infer(SOURCE, CLAIM)
    monkeypatch.setattr("unfounded.encoders.presets.fetch", lambda name, **options: checkpoints[name])
    for name in ("factcg", "FactCG", "yaxili96/FactCG-DeBERTa-v3-Large"):
        assert load_nli(name).infer(SOURCE, CLAIM) == expected


@pytest.mark.parametrize(
    ("prefix", "name", "fault"),
    [
        ("", "roberta", "write PRESET:.*minicheck-roberta"),
        ("", "modernbert", "write PRESET:.*lettucedetect"),
        ("hhem:", "t5", "it is a T5ForConditionalGeneration"),
        ("factcg:", "modernbert", "it is a ModernBertForTokenClassification"),
        ("minicheck-roberta:", "roberta-nli", "has 3 classes"),
    ],
)
def test_a_checkpoint_of_another_kind_is_refused(tiny, prefix, name, fault):
    with pytest.raises(ModelError, match=fault):
        load_nli(f"{prefix}{tiny[name].folder}")


@pytest.fixture
def copy(tiny, tmp_path):
    return shutil.copytree(tiny["roberta-nli"].folder, tmp_path / "copy")


def test_a_classifier_that_needs_its_own_code_is_refused(copy):
    with_own_code(copy, {"model_type": "own", **NLI_LABELS})
    with pytest.raises(ModelError, match="own code is never run"):
        load_nli(str(copy))
    assert not (copy / "ran").exists()


def test_a_missing_tokenizer_is_not_made_up(copy):
    (copy / "tokenizer.json").unlink()
    with pytest.raises(ModelError, match=r"no tokenizer\.json"):
        load_nli(str(copy))


def test_missing_weights_are_not_made_up(tiny, copy):
    tiny["roberta-nli"].model.roberta.save_pretrained(copy / "body")
    (copy / "body" / "model.safetensors").replace(copy / "model.safetensors")
    with pytest.raises(ModelError, match="lacks weights such as classifier"):
        load_nli(str(copy))


def test_a_missing_extra_is_named(copy, monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(MissingExtraError, match=r"'torch' extra.*pip install .*transformers"):
        load_nli(str(copy))


def test_a_deberta_that_was_never_compared_in_8_bits_runs_in_full_precision(tiny, tmp_path):
    folder = shutil.copytree(tiny["deberta"].folder, tmp_path / "copy")
    config = fetch(str(folder)).config | {"id2label": {0: "not_entailment", 1: "entailment"}}
    (folder / "config.json").write_text(json.dumps(config))
    model = load_nli(str(folder))
    assert model.precision == "fp32"
    assert model.infer(SOURCE, CLAIM).entailment == close_to(tiny["deberta"].logits(SOURCE, CLAIM).softmax(-1)[1])
