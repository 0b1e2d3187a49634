from abc import ABC


class RefusalRules(ABC):
    pass
