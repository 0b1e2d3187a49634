"""What makes a question sound, and what in a text is worth asking for."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal, get_args

from unfounded.languages.rules.text import Piece

AnswerKind = Literal["year", "date", "count", "measure", "name", "term"]
AnswerType = Literal["person", "place", "organisation", "term", "work", "number", "date"]
ANSWER_TYPES: tuple[AnswerType, ...] = get_args(AnswerType)

_TYPES: dict[AnswerKind, AnswerType] = {"year": "date", "date": "date", "count": "number", "measure": "number"}


@dataclass(frozen=True)
class Topic:
    """What a document is about.

    Attributes:
        title: The document's title.
        name: How a sentence calls the topic: the title without its qualifier, in the case that the text uses.
        qualifier: What tells it from its namesakes, as "band" in "Queen (band)".
        short_names: Other ways in which the document refers to it, such as a surname.
        noun: The sort of thing that it is, where the document says so.
        pronouns: The pronouns that stand for it as a subject, an owner and an object; or none.
        takes_article: The text puts an article before the name.
        plural: For a kind of thing that is counted, what the text calls them all: "owls".
        is_manual: The title names the document more than a thing in the world, as that of a policy or a guide does.
        is_untitled: Its title is only a label, such as "doc-17". `title` is then the name that it dwells on, or "".
        is_foreign: The document is in another language than the questions.
        proper_words: The words that the text capitalises inside a sentence.
    """

    title: str
    name: str
    qualifier: str = ""
    short_names: tuple[str, ...] = ()
    noun: str = ""
    pronouns: tuple[str, ...] = ()
    takes_article: bool = False
    plural: str = ""
    is_manual: bool = False
    is_untitled: bool = False
    is_foreign: bool = False
    proper_words: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Candidate:
    """An answer that is worth a question.

    Attributes:
        statement: One clause of `sentence`, reworded to stand alone.
        answer: The words of `statement` to ask for.
        opening: The words with which the question must start, or "" to leave them to the model.
        promise: How likely a sound question is, relative to other candidates.
        question: All of the question, where the rules can write it. Without a writer checkpoint, they must.
        names: What a `name` is the name of, where the statement shows it.
        is_vital: It is a birth, a death or the like, which any reference work gives.
        closed_question: For a subject that will not see the source, the rules' wording of what a model would ask.
    """

    sentence: str
    statement: str
    answer: Piece
    kind: AnswerKind
    opening: str
    promise: float
    question: str = ""
    names: AnswerType = "term"
    is_vital: bool = False
    closed_question: str = ""

    @property
    def answer_type(self) -> AnswerType:
        return _TYPES.get(self.kind, self.names)


class QuestionRules(ABC):
    """Paragraphs are plain text. A flaw is a short code, fit for counting."""

    # Without these two models, the rules write each candidate's `question`.
    writer_checkpoint: ClassVar[str] = ""
    reader_checkpoint: ClassVar[str] = ""

    def answer_spans(self, statement: str) -> list[Piece]:
        """What `--method qa` may ask for: quantities, then names, then noun phrases, without overlap."""
        return []

    def ask_for(self, statement: str, answer: Piece) -> str:
        """The question that `statement` answers with these words of it. A language with `answer_spans` has it too."""
        raise NotImplementedError

    @abstractmethod
    def topic(self, title: str, paragraphs: Sequence[str]) -> Topic:
        """Read from a whole document how it refers to its subject."""

    @abstractmethod
    def candidates(self, topic: Topic, paragraphs: Sequence[str]) -> list[Candidate]:
        """The answers in a section that a question could single out, in the order of the text."""

    def for_writer(self, text: str) -> str:
        """`text` in characters that the writer checkpoint knows."""
        return text

    def drift(self, question: str, candidate: Candidate, topic: Topic) -> str | None:
        """How the writer checkpoint's question fails to ask for exactly what its statement says, or None."""
        return None

    def may_change(self, candidate: Candidate) -> bool:
        """Whether the answer is a present state of things, which may be another by the time that a model is asked."""
        return False

    @abstractmethod
    def has_rival(self, question: str, candidate: Candidate, topic: Topic, paragraphs: Sequence[str]) -> bool:
        """Whether another sentence of the document fits the question as well, and gives another answer."""

    @abstractmethod
    def placed(self, question: str, topic: Topic, heading: str) -> str:
        """The question with what a reader needs to place it: the topic's qualifier, or a manual's title."""

    @abstractmethod
    def dependence(self, question: str, topic: Topic) -> str | None:
        """How a question fails to stand alone, or None."""

    @abstractmethod
    def flaw(self, question: str, answer: str, topic: Topic) -> str | None:
        """How a short question fails to stand alone, to have one answer or to withhold it, or None."""

    @abstractmethod
    def is_no_answer(self, reply: str) -> bool:
        """Whether a writer's reply says that there is no question or no answer, instead of giving one."""

    @abstractmethod
    def bare_answer(self, reply: str) -> str:
        """A short answer without the marks around it."""

    @abstractmethod
    def gold(self, question: str, answer: str, paragraphs: Sequence[str]) -> list[str]:
        """`answer`, then its other forms that the document bears out."""

    @abstractmethod
    def is_prose(self, paragraph: str) -> bool:
        """Whether a paragraph makes statements, as a caption or an entry in a list of names does not."""

    @abstractmethod
    def essay_questions(self, topic: Topic, heading: str, is_opening: bool) -> list[str]:
        """Ways to ask for what a section under `heading` covers. There are none for a list of references."""
