"""Limits of length. The protocols set them for English, and another language says the same in more or less."""

from typing import NamedTuple


class Lengths(NamedTuple):
    """What one English word, character and model token come to. A word is what stands between spaces."""

    per_word: float = 1
    per_character: float = 1
    per_token: int = 1

    def words(self, in_english: int) -> int:
        return round(in_english * self.per_word)

    def characters(self, in_english: int) -> int:
        return round(in_english * self.per_character)

    def tokens(self, in_english: int | None) -> int | None:
        """None stands for no limit."""
        return in_english and in_english * self.per_token
