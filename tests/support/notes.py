"""A fixture that collects what the library tells the user."""

from contextlib import nullcontext

import pytest

from unfounded import progress


class Notes(list):
    note = list.append

    def task(self, description, total):
        return nullcontext(lambda steps: None)


@pytest.fixture
def notes():
    with progress.shown_on(collected := Notes()):
        yield collected
