from support.browser import browse, chromium  # noqa: F401
from support.firefox import firefox  # noqa: F401
from support.word_detector import unfounded  # noqa: F401
