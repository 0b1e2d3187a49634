from abc import ABC


class QuestionRules(ABC):
    pass
