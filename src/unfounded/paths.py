"""Paths as users type them, and the user's data folder."""

import os
from pathlib import Path

from platformdirs import user_data_path


def user_path(typed: str | Path) -> Path:
    """With `~` expanded. As in a shell, `~name` stays as it is if there is no such user."""
    return Path(os.path.expanduser(typed))  # noqa: PTH111 - Path.expanduser raises there


def data_folder() -> Path:
    return user_path(os.environ.get("UNFOUNDED_DATA") or user_data_path("unfounded"))
