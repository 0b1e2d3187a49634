import re
import tomllib

import jinja2
import jinja2.meta
import pytest

from unfounded.languages import load_language

pytestmark = pytest.mark.ko

ENGLISH = load_language("en")


def test_each_prompt_has_a_korean_twin_with_the_same_values_and_no_english_prose(korean):
    parser = jinja2.Environment()
    parser.filters.update(korean.prompt_filters)
    for path in ENGLISH.prompt_folder.iterdir():
        if path.stem in ("span_question", "rag_question"):  # only a writer checkpoint reads these
            continue
        english, twin = (each.read_text(encoding="utf-8") for each in (path, korean.prompt_folder / path.name))
        theirs, ours = (jinja2.meta.find_undeclared_variables(parser.parse(text)) for text in (english, twin))
        assert ours - {"is_foreign"} == theirs, path.name
        assert set(re.findall(r'"(\w+)":', english)) <= set(re.findall(r'"(\w+)":', twin)), path.name
        prose = re.sub(r"\{[{%#].*?[}%#]\}|<[^<>]*>|\"[^\"]*\"", "", twin)
        assert not re.search("[a-z]+ [a-z]+ [a-z]+", prose), path.name


def test_the_wording_of_contexts_has_the_same_keys(korean):
    english, twin = (tomllib.loads(each.contexts.wording.read_text(encoding="utf-8")) for each in (ENGLISH, korean))
    assert all(english[table].keys() == twin[table].keys() for table in english)


def test_prisms_wording_has_the_same_keys_and_all_the_elements(korean):
    english, twin = (tomllib.loads(each.prism.wording.read_text(encoding="utf-8")) for each in (ENGLISH, korean))
    assert all(english[table].keys() == twin[table].keys() for table in english)
    assert [korean.prism.element_names(number)[0] for number in (1, 26, 79, 118)] == ["수소", "철", "금", "오가네손"]
    assert korean.prism.say("works_as", name="솔내골", job="배관공") == "솔내골은 배관공으로 일합니다."
    assert korean.prism.say("works_as", name="솔내재", job="목수") == "솔내재는 목수로 일합니다."
