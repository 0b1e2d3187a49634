from abc import ABC


class ClaimRules(ABC):
    pass
