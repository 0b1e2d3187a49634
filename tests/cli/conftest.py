from support.word_detector import unfounded  # noqa: F401
