"""`check` and `grade` on rows that are not English, with the real multilingual checkpoint."""

import json
import subprocess
import sys
import unicodedata

import pytest

import unfounded
from unfounded.corpus import open_corpus
from unfounded.languages import load_language

pytestmark = pytest.mark.ko

SOURCE = (
    "한빛 방앗간은 1921년에 전주에서 문을 열었다. 설립자는 김도현이다. 1988년에 문을 닫았고, 지금은 박물관으로 쓰인다."
)
RIGHT = "한빛 방앗간은 1921년 전주에서 문을 열었습니다."
WRONG = "한빛 방앗간은 1931년 전주에서 문을 열었습니다."


@pytest.fixture(scope="module")
def checker():
    with unfounded.Checker() as checker:
        yield checker


@pytest.mark.parametrize(
    ("response", "marked"),
    [
        (RIGHT, []),
        (WRONG, [("1931년", "date")]),
        ("한빛 방앗간은 1921년에 대구에서 문을 열었습니다.", [("대구", "entity")]),
    ],
)
def test_a_korean_row_is_checked_in_korean(checker, response, marked):
    result = checker.check(response, SOURCE)
    assert result.hallucinated is bool(marked)
    assert [(span.text, span.kind) for span in result.spans] == marked
    assert (result.details["language"], result.details["calibrated"]) == ("ko", True)
    assert checker.signature["also"]["ko"]["checkpoint"] == load_language("ko").nli_checkpoint


def test_decomposed_hangul_gets_the_same_verdict_at_its_own_offsets(checker):
    response, source = (unicodedata.normalize("NFD", text) for text in (WRONG, SOURCE))
    result = checker.check(response, source)
    assert result.risk == checker.check(WRONG, SOURCE).risk
    assert [response[span.start : span.end] for span in result.spans] == [unicodedata.normalize("NFD", "1931년")]
    quoted = result.claims[0].evidence[0]
    assert quoted.text == source[quoted.start : quoted.end] == source[: source.index(".") + 1]


@pytest.mark.parametrize(
    ("response", "hallucinated"),
    [("그 방앗간은 화재로 파괴되었습니다.", False), ("그 방앗간은 홍수로 파괴되었습니다.", True)],
)
def test_a_korean_answer_finds_its_evidence_in_a_long_english_source(checker, response, hallucinated):
    filler = "The town has a market on Fridays. Its school teaches music. Buses run to the coast every hour. " * 8
    result = checker.check(response, f"{filler}The mill was destroyed by a fire. {filler}")
    assert result.hallucinated is hallucinated
    assert result.claims[0].evidence[0].text == "The mill was destroyed by a fire."
    assert (result.details["language"], result.details["calibrated"]) == ("ko", False)


def test_another_language_is_checked_sentence_by_sentence_and_marked_uncalibrated(checker):
    result = checker.check("这座磨坊在1988年关闭。它现在是一家医院。", "这座磨坊于1988年关闭。它现在是一座博物馆。")
    assert [claim.label == "supported" for claim in result.claims] == [True, False]
    assert (result.details["language"], result.details["calibrated"]) == ("other", False)


def test_a_cp949_file_with_korean_column_names(checker, tmp_path):
    path = tmp_path / "답변.csv"
    rows = [
        f'{number},언제 열었나요?,"{SOURCE}",{said}' for number, said in enumerate((RIGHT, WRONG, "잘 모르겠어요."))
    ]
    path.write_text("\r\n".join(["번호,질문,문맥,답변", *rows]), encoding="cp949")
    verdicts = [(result.status, result.hallucinated) for result in checker.check_many(path)]
    assert verdicts == [("ok", False), ("ok", True), ("refused", False)]


def test_grade_chooses_the_language():
    assert unfounded.grade("몇 명인가?", "35명", "서른다섯 명입니다.").verdict == "correct"
    assert unfounded.grade("조선의 도읍은?", "한양", "개경입니다.").verdict == "incorrect"


def test_a_korean_folder_is_searched_by_morphemes_unasked(tmp_path):
    (tmp_path / "가.txt").write_text("서울은 한국의 수도이다.", encoding="utf-8")
    (tmp_path / "나.txt").write_text("부산은 한국의 항구이다.", encoding="utf-8")
    assert [hit.title for hit in open_corpus(tmp_path).search("서울", 5)] == ["가"]


def test_without_the_extra_korean_gets_the_install_line(tmp_path):
    path = tmp_path / "rows.jsonl"
    path.write_text(json.dumps({"질문": "도읍은?", "정답": "한양", "답변": "한양입니다."}), encoding="utf-8")
    without_kiwi = "import sys; sys.modules['kiwipiepy'] = None; from unfounded.cli import main; main()"
    command = [sys.executable, "-c", without_kiwi, "grade", str(path)]
    finished = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert finished.returncode == 2
    assert 'install "kiwipiepy' in " ".join(finished.stderr.split())
    assert "correct" not in finished.stdout
