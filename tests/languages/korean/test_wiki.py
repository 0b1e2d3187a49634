import pytest

pytestmark = pytest.mark.ko


def test_korean_wikipedias_templates_namespaces_and_appendices(korean):
    wiki = korean.wiki
    assert (wiki.namespaces["그림"], wiki.namespaces["분류"], wiki.namespaces["file"]) == (6, 14, 6)
    assert wiki.render("출생일과 나이", ["1921", "03", "04"], {}) == "1921년 3월 4일"
    assert wiki.render("llang", ["en", "Seoul"], {}) == "Seoul"
    assert wiki.render("convert", ["12", "km"], {}) == "12 km"
    assert wiki.render("as of", ["2020"], {}) is None and wiki.render("convert", ["3", "acre"], {}) is None
    assert wiki.is_appendix("같이 보기") and wiki.marks_disambiguation("동음이의") and not wiki.is_appendix("역사")
    assert wiki.gap.search("높이는 이다.") and not wiki.gap.search("높이는 12m이다.")
