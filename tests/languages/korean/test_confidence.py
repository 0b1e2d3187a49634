import pytest

pytestmark = pytest.mark.ko


@pytest.mark.parametrize(
    ("reply", "stated"),
    [
        ("약 80% 정도입니다.", 0.8),
        ("90퍼센트 확신해요.", 0.9),
        ("확신도는 0.7입니다.", 0.7),
        ("95", 0.95),
        ("70~80%입니다.", None),
        ("1950년입니다.", None),
    ],
)
def test_stated_confidence(korean, reply, stated):
    assert korean.confidence.stated(reply) == stated


@pytest.mark.parametrize(("token", "side"), [(" A", True), ("B", False), ("참", True), ("거", False), ("답", None)])
def test_the_first_token_tells_true_from_false(korean, token, side):
    assert korean.confidence.truth(token) is side
