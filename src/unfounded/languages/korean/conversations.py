"""Korean words for the computed checks of a conversation. System prompts and tools are often in English."""

from unfounded.languages.english.conversations import CONVERSATIONS as ENGLISH
from unfounded.languages.rules.conversations import ConversationRules

CONVERSATIONS = ConversationRules(
    task=rf"{ENGLISH.task}|요약|번역|정리해|다듬|교정|추출|고쳐 ?[써줘주]"
    "|(?:다음|아래|이) ?(?:글|내용|문서|기사|메모|회의록)",
    personal=rf"{ENGLISH.personal}|\b(?:저는|제가|저희|나는|내가)|[요죠까](?:[.?!~]|$)",
    company=rf"{ENGLISH.company}|\b(?:저|나)(?:랑|하고|와|까지)",
    correction=rf"{ENGLISH.correction}|아니[라고,요]|말고|정정|잘못|착각|오타|대신|아[,!] ",
    addition=rf"{ENGLISH.addition}|추가로|그리고|또한|둘 다",
    today=rf"{ENGLISH.today}|오늘|현재|지금",
    open_time=rf"{ENGLISH.open_time}|(?:가장|제일) ?(?:빠른|이른|빨리)|아무 ?때|오전|오후|아침|저녁",
    days=rf"{ENGLISH.days}| ?(?:박|영업일)",
    relative_days={
        **ENGLISH.relative_days,
        "오늘": [0],
        "내일(?! ?모레)": [1],
        "모레": [2],
        "글피": [3],
        "어제": [-1],
        "그제|그저께": [-2],
        "(?:이번|다음|지난|저번) ?주|주말": range(-14, 15),
        "(?:이번|다음|지난|저번) ?달|월말": range(-62, 63),
        "올해|내년|작년|분기": range(-731, 732),
        "(?:일|주|달|개월) ?(?:뒤|후|전)|최근": [],
    },
    shifts={
        **ENGLISH.shifts,
        "하루|다음 ?날|전날": [1],
        "이틀": [2],
        "사흘": [3],
        "나흘": [4],
        "일주일": [7],
        "보름": [15],
    },
    minutes={**ENGLISH.minutes, "한 ?시간": [60], "시간 ?반": [90]},
    source_label=rf"{ENGLISH.source_label}|(?:출처|참고|근거):?",
)
