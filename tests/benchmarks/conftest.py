from support.repositories import repositories  # noqa: F401
