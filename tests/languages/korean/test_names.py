import pytest

from unfounded.languages.rules.names import Entity

pytestmark = pytest.mark.ko


def test_a_name_gets_the_particle_that_fits_it_and_is_found_with_one(korean):
    consonant, vowel = (korean.names.questions(Entity(name, "동물")) for name in ("수달", "고라니"))
    assert (consonant[1], vowel[1]) == ("동물 '수달'을 짧게 소개해 주세요.", "동물 '고라니'를 짧게 소개해 주세요.")
    assert korean.names.occurs("솔누벌 식당", "어제 솔누벌식당에서 먹었다")
    assert not korean.names.occurs("누벌 식당", "어제 솔누벌식당에서 먹었다")
