"""The interface: one abstract class for each set of rules, with the records that it returns and what languages share.

A language has a module or package of the same name for each. `Language` says which commands use which set.
"""
