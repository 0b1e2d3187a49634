import pytest
from hypothesis import given
from hypothesis import strategies as st

from unfounded.languages import load_language

RULES = load_language("en").questions
OPENINGS = {
    "Tarn Viaduct": "The Tarn Viaduct is a railway bridge in Cumbria.",
    "Ada Quill": "Ada Quill (1850–1931) was a painter. Quill kept her studio, and she sold her work.",
    "Mercury (band)": "Mercury is a rock band from Leeds.",
    "Leave policy": "Please read this before you book your leave.",
    "Owl": "An owl is a bird. Most owls hunt by night, and the owl is feared. Some owls fish.",
    "doc-17": "Ada Quill has a new show. Quill is pleased.",
}


def topic(title="Tarn Viaduct"):
    return RULES.topic(title, [OPENINGS[title]])


def candidates(title, paragraph):
    return RULES.candidates(topic(title), [paragraph])


@pytest.mark.parametrize(
    ("title", "paragraph", "statement", "answer", "opening"),
    [
        (
            "Tarn Viaduct",
            "The bridge is 330 metres (1,083 ft) long.",
            "The Tarn Viaduct is 330 metres long.",
            "330 metres",
            "How long is the Tarn Viaduct",
        ),
        (
            "Tarn Viaduct",
            "The bridge was begun in May and completed in 1874.",
            "The Tarn Viaduct was completed in 1874.",
            "1874",
            "In what year was the Tarn Viaduct completed",
        ),
        (
            "Tarn Viaduct",
            "The engineer, Edwin Harrow, completed the Tarn Viaduct in 1874.",
            "Edwin Harrow completed the Tarn Viaduct in 1874.",
            "1874",
            "In what year did Edwin Harrow",
        ),
        (
            "Leave policy",
            "Employees must submit receipts within 30 days.",
            "Employees must submit receipts within 30 days.",
            "30",
            "Within how many days must employees",
        ),
        (
            "Ada Quill",
            "Quill toured Spain with two friends.",
            "Ada Quill toured Spain with two friends.",
            "two",
            "With how many friends did Ada Quill",
        ),
    ],
)
def test_a_clause_is_reworded_to_stand_alone(title, paragraph, statement, answer, opening):
    assert (statement, answer, opening) in [
        (c.statement, c.answer.text, c.opening) for c in candidates(title, paragraph)
    ]


@pytest.mark.parametrize(
    ("paragraph", "question", "answer", "answer_type"),
    [
        ("Quill was born in Ulm, Germany.", "Where was Ada Quill born?", "Ulm", "place"),
        ("She was buried in Kirk Abbey.", "In which abbey was Ada Quill buried?", "Kirk Abbey", "place"),
        ("Quill hid. In 1890, she married Tom Reed.", "Whom did Ada Quill marry in 1890?", "Tom Reed", "person"),
        (
            "Quill joined the Orm Society in 1880.",
            "Which society did Ada Quill join in 1880?",
            "Orm Society",
            "organisation",
        ),
        ("Quill died of typhoid in 1931.", "What did Ada Quill die of?", "typhoid", "term"),
        ("Her first novel, Tin Kite, sold well.", "What was the title of Ada Quill's first novel?", "Tin Kite", "work"),
        (
            "In 1903 Quill completed her play, Road to the Sea.",
            "In 1903, Ada Quill completed which play?",
            "Road to the Sea",
            "work",
        ),
    ],
)
def test_the_rules_ask_for_a_name_as_the_sort_of_thing_that_it_is(paragraph, question, answer, answer_type):
    found = [(c.question, c.answer.text, c.answer_type) for c in candidates("Ada Quill", paragraph)]
    assert (question, answer, answer_type) in found


@pytest.mark.parametrize(
    ("title", "paragraph", "questions"),
    [
        ("Ada Quill", "In 1890 Quill signed with Orm.", ["In what year did Ada Quill sign with Orm?"]),
        ("Ada Quill", "Quill died in Ulm in 1931.", ["Ada Quill died in Ulm in what year?"]),
        ("Ada Quill", "Quill had six children, all girls.", ["How many children did Ada Quill have?"]),
        ("Ada Quill", "Quill made 17 portraits in 1890.", ["Ada Quill made how many portraits in 1890?"]),
        ("Tarn Viaduct", "The bridge is 330 metres long.", ["How long is the Tarn Viaduct?"]),
        ("Ada Quill", "Quill published two pamphlets, in 1896 and 1897.", []),
        ("Ada Quill", "Quill had 24 wagonloads of furniture, all old, removed.", []),
        ("Ada Quill", "In 1906 Quill posted a letter to the Orm Society.", []),
        ("Ada Quill", "Quill was forced to return to Ulm in 1912.", []),
        ("Ada Quill", "Quill was the largest donor to Ulm in 1912.", []),
    ],
)
def test_a_figure_is_asked_closed_book_only_where_its_statement_singles_it_out(title, paragraph, questions):
    found = candidates(title, paragraph)

    assert found
    assert [each.closed_question for each in found if each.closed_question] == questions


@pytest.mark.parametrize(
    ("title", "paragraph"),
    [
        ("Ada Quill", "In 1890, Quill was appointed Keeper of Prints, Maps and Coins."),
        ("Owl", "Park officials put steel nets over the owl after a protest by the Orm League."),
    ],
)
def test_a_name_is_not_asked_for_if_it_is_cut_short_or_nothing_places_the_event(title, paragraph):
    assert [each.question for each in candidates(title, paragraph) if each.question] == []


def test_an_untitled_text_is_asked_about_whoever_it_names_in_full():
    assert [c.question for c in candidates("doc-17", "Tom Reed was born in Cwm.")] == ["Where was Tom Reed born?"]


@pytest.mark.parametrize(
    ("paragraph", "may_change"),
    [("The bridge has 12 tracks.", True), ("The bridge had 12 tracks.", False), ("The bridge is 90 m long.", False)],
)
def test_a_present_count_may_change(paragraph, may_change):
    assert [RULES.may_change(each) for each in candidates("Tarn Viaduct", paragraph)] == [may_change]


@pytest.mark.parametrize(
    "paragraph",
    [
        "Quill was probably born in Ulm.",
        "Quill was not born in Ulm.",
        "Quill owned about 300 brushes.",
        "Quill owned 300 to 400 brushes.",
        "Quill currently owns 300 brushes.",
        "Quill was buried in Ulm and Bonn.",
        "Her brother was a sailor. He was born in Ulm.",
        "Tom Reed was born in Cwm.",
        "Quill was born in Germany.",
        "Quill released Tom Reed.",
        "Quill attended Orm College.",
        "Quill began to travel in 1880.",
        "Quill was wounded three times.",
        "Quill led an expedition across the English Channel in 1905.",
        "Quill fought at the Battle of Great Bridge.",
        "Quill became a starter in 1880.",
        "Quill scored 33 goals.",
        "Quill had survived two revolts.",
        "Quill flourished for two decades.",
        "Tom Reed attempted to assassinate Quill.",
        "In 1890 Quill placed Tom Reed, her former lover, on the throne.",
    ],
)
def test_what_has_no_one_lasting_answer_about_the_topic_is_not_asked(paragraph):
    assert candidates("Ada Quill", paragraph) == []


@pytest.mark.parametrize(
    ("question", "drift"),
    [
        ("In what year did Ada Quill marry Tom Reed?", None),
        ("Who did Ada Quill marry?", "asks_for_another_kind"),
        ("In what year did Quill marry Tom Reed?", "names_no_subject"),
        ("In what year did Ada Quill divorce Tom Reed?", "adds_words"),
        ("In what year did Ada Quill marry?", "drops_words"),
        ("In what year was Ada Quill married by Tom Reed?", "changes_roles"),
        ("In what year did Ada Quill marry Tom Reed in?", "malformed"),
    ],
)
def test_a_question_must_ask_what_its_statement_says(question, drift):
    year = next(c for c in candidates("Ada Quill", "Quill married Tom Reed in 1890.") if c.kind == "year")
    assert RULES.drift(question, year, topic("Ada Quill")) == drift


@pytest.mark.parametrize(
    ("other", "rival"), [("She married Jo Fox in 1901.", True), ("She met Jo Fox in 1901.", False)]
)
def test_another_sentence_may_give_another_answer(other, rival):
    (spouse,) = candidates("Ada Quill", "Quill married Tom Reed.")
    paragraphs = [spouse.sentence, other]
    assert RULES.has_rival("Who did Ada Quill marry?", spouse, topic("Ada Quill"), paragraphs) is rival


@pytest.mark.parametrize(
    ("question", "answer", "flaw"),
    [
        ("Who designed the Tarn Viaduct?", "Harrow", None),
        ("When did the Tarn Viaduct lose its track?", "1966", None),
        ("Who wrote the text of the Tarn Viaduct Act?", "Harrow", None),
        ("Who designed the Tarn Viaduct", "Harrow", "malformed"),
        ("Who designed the Tarn Viaduct? When?", "Harrow", "malformed"),
        ("Who, in the passage, designed the Tarn Viaduct?", "Harrow", "points_at_source"),
        ("Which engineer of the Tarn Viaduct is mentioned?", "Harrow", "points_at_source"),
        ("Who designed it?", "Harrow", "names_no_subject"),
        ("When did he move to Cumbria?", "1870", "needs_context"),
        ("When did the city join Cumbria?", "1974", "needs_context"),
        ("For how long did Edwin Harrow stay in that area?", "a year", "needs_context"),
        ("Is the Tarn Viaduct long?", "Yes", "no_single_answer"),
        ("Why was the Tarn Viaduct built?", "for coal", "no_single_answer"),
        ("Who was one of the builders of the Tarn Viaduct?", "Harrow", "no_single_answer"),
        ("Who built the Tarn Viaduct and when?", "Harrow, 1874", "no_single_answer"),
        ("Who currently owns the Tarn Viaduct?", "Network Rail", "changes_with_time"),
        ("Which river does the Tarn Viaduct cross?", "the River Tarn", "contains_answer"),
    ],
)
def test_a_question_stands_alone_has_one_answer_and_withholds_it(question, answer, flaw):
    assert RULES.flaw(question, answer, topic()) == flaw


@pytest.mark.parametrize(
    ("title", "text", "takes_article"),
    [
        ("Macau", "The Macau Special Region is a port. Macau lies in China.", False),
        ("Tarn Viaduct", "The Tarn Viaduct is a bridge. Tarn Viaduct is also a station.", True),
        ("Ocean", "An ocean is a body of water. The ocean is deep, and the ocean is salt.", True),
    ],
)
def test_the_text_shows_whether_a_name_takes_an_article(title, text, takes_article):
    assert RULES.topic(title, [text]).takes_article is takes_article


def test_a_title_may_hold_words_that_a_question_may_not():
    song = RULES.topic("Here Comes This Day", ["Here Comes This Day is a song."])
    assert RULES.flaw("Who wrote Here Comes this Day?", "Tom Reed", song) is None


@pytest.mark.parametrize(
    ("title", "asked", "placed"),
    [
        ("Tarn Viaduct", "Who built the Tarn Viaduct?", "Who built the Tarn Viaduct?"),
        ("Mercury (band)", "Who founded Mercury?", "Who founded Mercury (band)?"),
        ("Mercury (band)", "Who founded the band Mercury?", "Who founded the band Mercury?"),
        ("Leave policy", "Who pays?", 'According to "Leave policy" (Sick leave), who pays?'),
        ("doc-17", "Where was Tom Reed born?", "Where was Tom Reed born?"),
    ],
)
def test_a_question_says_which_of_its_namesakes_is_meant(title, asked, placed):
    assert RULES.placed(asked, topic(title), "Sick leave") == placed


@pytest.mark.parametrize(
    ("question", "text", "gold"),
    [
        ("Who built it?", "Sir Edwin Harrow did.", ["Sir Edwin Harrow", "Edwin Harrow", "Harrow"]),
        ("Who built it?", "Edwin Harrow did, for Jane Harrow.", ["Edwin Harrow"]),
        ("Who succeeded Jane Harrow?", "Edwin Harrow did.", ["Edwin Harrow"]),
        ("Who built it?", "Edwin Harrow came. Harrow did.", ["Harrow", "Edwin Harrow"]),
        ("Who printed it?", "Western Publishing did.", ["Western Publishing"]),
        ("Where is it?", "It is in Mill Hill.", ["Mill Hill"]),
        ("What paid?", "The World Health Organization (WHO) did.", ["WHO", "World Health Organization"]),
    ],
)
def test_an_alias_is_given_only_where_it_is_right_on_its_own(question, text, gold):
    assert RULES.gold(question, gold[0], [text]) == gold


@pytest.mark.parametrize(
    ("title", "heading", "first"),
    [
        ("Tarn Viaduct", "", "Can you give me a detailed overview of the Tarn Viaduct?"),
        ("Ada Quill", "2. Early life", "Can you tell me about the early life of Ada Quill in some detail?"),
        ("Ada Quill", "Years in Paris", "I'm reading up on Ada Quill. Can you tell me more about her years in Paris?"),
        ("Leave policy", "Holidays", 'What does "Leave policy" say about holidays? I need the details.'),
        ("doc-17", "", "Can you give me a detailed overview of Ada Quill?"),
        ("Owl", "Hunting owls", "I'm reading up on owls. Can you tell me more about hunting owls?"),
        ("Ada Quill", "20th century", "I'm reading up on Ada Quill. Can you tell me more about the 20th century?"),
        ("Ada Quill", "1897: Ulm", None),
        ("Ada Quill", "External links", None),
    ],
)
def test_an_essay_question_names_the_topic_and_the_heading(title, heading, first):
    assert next(iter(RULES.essay_questions(topic(title), heading, is_opening=True)), None) == first


WORDS = """Ada Quill she her it The the was is has born married built by in on and of 1890 3 May two metres long arches
Tom Reed , . . ; ( ) " 's - % $5 é 한 \\ In By default you must first"""
TEXTS = st.lists(st.sampled_from(WORDS.split()), max_size=14).map(lambda words: " ".join(words).replace(" .", "."))


@given(st.sampled_from([*OPENINGS, "", "(", "C++", "?"]), st.lists(TEXTS, min_size=20, max_size=20))
def test_any_text_gives_answers_that_lie_where_they_say(title, texts):
    paragraphs = [OPENINGS.get(title, ""), *(f"{start}{text}." for text in texts for start in ("", "Ada Quill was "))]
    found = RULES.topic(title, paragraphs)
    for candidate in RULES.candidates(found, paragraphs):
        answer = candidate.answer
        assert candidate.statement[answer.start : answer.end] == answer.text
        assert any(candidate.sentence in paragraph for paragraph in paragraphs)
        assert RULES.drift("?", candidate, found) == "asks_for_another_kind"
