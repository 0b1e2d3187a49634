from abc import ABC


class NameRules(ABC):
    pass
