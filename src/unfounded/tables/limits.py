"""How large a user's file may be. The number of rows has no limit, but in a workbook."""

ROW_CHARACTERS = 32_000_000
RESPONSE_CHARACTERS = 200_000
SOURCE_CHARACTERS = 10_000_000
TURNS = 2_000  # replies and tool calls of one conversation
NESTING = 64
WORKBOOK_BYTES = 256_000_000  # unpacked; a sheet is held in memory
WORKBOOK_CELLS = 20_000_000

TOO_LONG = f"The row is longer than the limit of {ROW_CHARACTERS:,} characters. Split it."
NESTED_TOO_DEEP = f"is nested deeper than the limit of {NESTING} levels"
TOO_DEEP = f"The row {NESTED_TOO_DEEP}. Flatten it."


def is_too_deep(value: object) -> bool:
    level = [value]
    for _ in range(NESTING + 1):
        # By identity, because Python's records may share parts or hold themselves.
        containers = {id(each): each for each in level if isinstance(each, dict | list | tuple)}.values()
        if not containers:
            return False
        level = [child for each in containers for child in (each.values() if isinstance(each, dict) else each)]
    return True
