from abc import ABC


class QuantityRules(ABC):
    pass
