from abc import ABC


class FactRules(ABC):
    pass
