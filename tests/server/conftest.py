import pytest
from support.browser import browse, chromium  # noqa: F401
from support.word_detector import plug_in


@pytest.fixture(scope="module")
def words(tmp_path_factory):
    """Plugs in the word detector, and gives the folder of its files."""
    folder = tmp_path_factory.mktemp("words")
    with pytest.MonkeyPatch.context() as patch:
        plug_in(folder, patch)
        patch.setenv("WORDS_HOLD", str(folder / "hold"))
        patch.delenv("UNFOUNDED_TOKEN", raising=False)
        yield folder
