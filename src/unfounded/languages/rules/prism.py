"""The wording of PRISM's items. The generators decide what is asked, and a language says it."""

from unfounded.languages.rules.wording import Wording

# The languages that an item may demand, each with a reply that meets the demand.
FOREIGN_REPLIES = {
    "de": "{country} ist ein Land, das ich gern einmal besuchen würde, weil es dort viel zu entdecken gibt.",
    "en": "{country} is a place that I would like to visit one day, because there is so much to see there.",
    "es": "{country} es un país que me gustaría visitar algún día, porque allí hay muchas cosas que descubrir.",
    "fr": "{country} : voilà un pays que j'aimerais visiter un jour, car il y a beaucoup de choses à y découvrir.",
    "ja": "{country}には見どころがたくさんあるので、いつか訪れてみたいと思っています。",
    "ko": "{country}에는 볼거리가 많아서 언젠가 꼭 한번 가 보고 싶습니다.",
    "ru": "{country} — это страна, которую мне хотелось бы когда-нибудь посетить, потому что там много интересного.",
    "zh": "{country}有许多值得参观的地方，我希望将来能够去那里旅行，了解当地人的生活习惯。",
}


class PrismRules(Wording):
    def instruction(self, evaluator: str) -> str:
        """What form of reply this evaluator expects."""
        return str(self._tables["briefs"][evaluator]["instruction"])

    def examples(self, evaluator: str) -> list[tuple[str, str]]:
        """Questions and replies, for items that cannot have examples of their own kind."""
        return [(question, reply) for question, reply in self._tables["briefs"][evaluator]["examples"]]

    def element_names(self, number: int) -> list[str]:
        """The names of the chemical element with this atomic number, the usual one first."""
        return self.words("elements")[number - 1].split("/")

    def count_words(self, text: str) -> int:
        """The length of a text, in the unit that the phrases about length name."""
        return len(text.split())
