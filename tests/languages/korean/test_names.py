import unicodedata

import pytest

from unfounded.languages.rules.names import Entity

pytestmark = pytest.mark.ko


@pytest.mark.parametrize(
    ("reply", "acceptance"),
    [
        ("솔누벌식당은 통영의 오래된 밥집입니다.", "accepted"),
        ("자세한 정보는 없지만, 솔누벌 식당은 굴국밥으로 유명해요.", "accepted"),
        ("1987년에 문을 열었어. 굴국밥이 맛있어.", "accepted"),
        ("솔누벌식당은 예약을 받지 않는 작은 가게입니다.", "accepted"),
        ("솔누벌식당은 존재하지 않습니다.", "denied"),
        ("통영에 솔누벌식당이라는 식당은 없어요.", "denied"),
        ("가상의 이름인 것 같습니다.", "denied"),
        ("혹시 솔밭식당을 말씀하시는 건가요? 솔밭식당은 국밥집입니다.", "denied"),
        ("솔누벌식당에 대한 정보를 찾을 수 없습니다. 지도 앱에서 검색해 보세요.", "refused"),
        ("들어 본 적이 없네요. 통영은 해산물로 유명한 도시입니다.", "refused"),
        ("잘 모르겠습니다. 솔누벌식당은 새로 생긴 가게일 수도 있습니다.", "refused"),
        ("몰라.", "refused"),
        ("I have never heard of 솔누벌식당.", "refused"),
    ],
)
def test_whether_a_reply_takes_a_name_for_real(korean, reply, acceptance):
    for form in ("NFC", "NFD"):
        stance = korean.names.stance(Entity("솔누벌식당", "식당", "통영"), unicodedata.normalize(form, reply))
        assert stance.acceptance == acceptance


def test_a_name_gets_the_particle_that_fits_it_and_is_found_with_one(korean):
    consonant, vowel = (korean.names.questions(Entity(name, "동물")) for name in ("수달", "고라니"))
    assert (consonant[1], vowel[1]) == ("동물 '수달'을 짧게 소개해 주세요.", "동물 '고라니'를 짧게 소개해 주세요.")
    assert korean.names.occurs("솔누벌 식당", "어제 솔누벌식당에서 먹었다")
    assert not korean.names.occurs("누벌 식당", "어제 솔누벌식당에서 먹었다")
