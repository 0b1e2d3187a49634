from abc import ABC


class AnswerRules(ABC):
    pass
