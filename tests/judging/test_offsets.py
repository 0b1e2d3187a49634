"""Every method's claims, spans and evidence slice to their text, however the response and its source are written."""

import json
import re
import unicodedata

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support import fact_judge
from support.claim_judge import claims_in, entry, reply

from unfounded import Checker

ENGLISH = ["The café closed in 1988.", "Zoë’s mill employed 1,200 people.", "So 12 + 8 = 21."]
KOREAN = ["방앗간은 1988년에 문을 닫았다.", "설립자는 김도현이다."]
FORMS = ["{}", "🙂 {}", "- **{}** [7]", "## {}", "> {}¹", "| A | B |\r\n|---|---|\r\n| 👩‍🔬 | {} |", "```\r\n{}\r\n```"]
GAPS = [" ", "\r\n", " \n\n", "\u00a0", "\u200b "]


def texts(sentences):
    lines = st.builds(str.format, st.sampled_from(FORMS), st.sampled_from(sentences))
    joined = st.builds(str.join, st.sampled_from(GAPS), st.lists(lines, min_size=1, max_size=2))
    opened = st.builds(str.__add__, st.sampled_from(["", "\ufeff", "<think>🙂</think>"]), joined)
    return st.builds(unicodedata.normalize, st.sampled_from(["NFC", "NFD"]), opened)


def sources(sentences):
    padding = "🙂" * 17  # in escapes, enough to have the field cut into sentences
    records = st.builds(lambda text: json.dumps({"notes": f"{text} {padding}"}), texts(sentences))
    return st.lists(texts(sentences) | records, min_size=1, max_size=2)


def with_everything(sentences):
    return unicodedata.normalize("NFD", f"\ufeff🙂 Hi!\r\n\r\n- **{sentences[0]}**\u00a0[7]\r\n- {sentences[1]} \r\n")


def judge(prompt):
    """Finds fault with the last word of each claim, and quotes a line with a year or a name, if there is one."""
    if "<claim number" in prompt and '{"questions"' in prompt:
        claims = claims_in(prompt).items()
        return json.dumps({"questions": [{"claim": n, "answer": last_word(c), "question": "What?"} for n, c in claims]})
    if '{"answers"' in prompt:
        return json.dumps({"answers": [None] * prompt.count("What?")})
    quotes = re.findall(r"[^\n<>]*(?:1988|1,200|김도현)[^\n<>]*", prompt.partition("</source>")[0])[:1]
    verdict = "contradicted" if quotes else "unsupported"
    return reply(*(entry(n, verdict, *quotes, wrong_words=[last_word(c)]) for n, c in claims_in(prompt).items()))


def last_word(claim):
    return re.findall(r"[^\W_]\S*", claim)[-1]


def assert_slices(result, response, passage_of):
    assert result.status == "ok"
    for part in (*result.claims, *result.spans):
        assert response[part.start : part.end] == part.text == part.text.strip() != ""
    for evidence in (evidence for claim in result.claims for evidence in claim.evidence):
        assert passage_of(evidence.passage)[evidence.start : evidence.end] == evidence.text != ""
    flagged = [claim for claim in result.claims if claim.label in ("contradicted", "unsupported")]
    assert bool(flagged) == bool(result.spans)
    assert all(any(claim.start <= span.start < claim.end for claim in flagged) for span in result.spans)


def method(name, *marks, lang="en", examples=2, **choices):
    """The methods share their offsets' code, so those that run no encoder draw most of the examples."""
    label = "-".join([name, lang, *choices])
    return pytest.param({"method": name, "lang": lang, **choices}, examples, marks=marks, id=label)


@pytest.mark.parametrize(
    ("choices", "examples"),
    [
        method("nli", examples=8),
        method("nli", pytest.mark.ko, lang="ko"),
        method("llm", judge=judge, examples=60),
        method("llm", pytest.mark.ko, lang="ko", judge=judge, examples=15),
        method("llm", judge=judge, escalate=True),
        method("qa", examples=1),
        method("qa", judge=judge, examples=60),
        method("arcs", pytest.mark.parse),
        method("bleu", pytest.mark.yardsticks, examples=20),
        method("rouge", pytest.mark.yardsticks, examples=20),
        method("bertscore"),
        method("perplexity", examples=1),
    ],
)
def test_against_a_source(choices, examples):
    true = KOREAN if choices["lang"] == "ko" else ENGLISH
    false = [sentence.replace("1988", "1899").replace("1,200", "3,400") for sentence in true]

    @settings(max_examples=examples)
    @given(texts(false), sources(true))
    @example(with_everything(false), ["🙂", with_everything(true)])
    def check(response, passages):
        assert_slices(checker.check(response, passages), response, passages.__getitem__)

    with Checker(**choices) as checker:
        check()


@pytest.mark.parametrize(("choices", "examples"), [({}, 3), ({"judge": fact_judge.judge}, 40)], ids=["local", "judge"])
def test_against_a_corpus(tmp_path, choices, examples):
    corpus = fact_judge.make_corpus(tmp_path)
    sentences = ["Marie Curie died in 1950.", "Marie Curie’s café was in Warsaw."]

    @settings(max_examples=examples)
    @given(texts(sentences))
    @example(with_everything(sentences))
    def check(response):
        assert_slices(checker.check(response), response, lambda number: corpus.document(number).text)

    with Checker(corpus=corpus.name, **choices) as checker:
        check()
