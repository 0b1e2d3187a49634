"""English words for the computed checks of a conversation."""

from unfounded.languages.rules.conversations import ConversationRules

CONVERSATIONS = ConversationRules(
    task=r"(?<!^to )(?<!so to )(?<!just to )\b(?:summar|recap|sum (?:\w+ )?up)"
    r"|\b(?:translat|rewrit|rephras|reword|paraphras|proofread|extract|shorten|condense|simplif|tidy|polish|tl;?dr"
    r"|bullet|(?:key|main) points|action items|pasted?\b|the following\b|based on th(?:is|ese)\b"
    r"|(?:this|these|my|the) (?:\w+ )?(?:text|notes|transcript|passage|article|draft|excerpt|thread|context)\b"
    r"|(?:e-?mail|letter|report|memo|review|minutes|log|contract|clause|paragraph|document|data)\b[^.?\n]{0,60}:(?!\S))",
    personal=r"\b(?:i|me|my|we|(?-i:us)|our|you|your)\b",
    company=r"\b(?:me|myself)(?:,| and| plus)|\b(?:and|plus) (?:i|me|myself)\b|\bwith (?:\w+ of )?(?:my|our)\b",
    correction=r"\b(?:actually|sorry(?=\s?[,.!—-])|oops|wait(?=\s?[,.!—-])|i meant?|correction|typo|mistake|my bad"
    r"|wrong (?:one|number|id|date|day|time|order|amount)|instead|make (?:it|that)|scratch that"
    r"|change (?:it|that)|second thoughts?)\b|, not\b|^no,",
    addition=r"\b(?:also|too|as well|another|additional(?:ly)?|both)\b",
    today=r"\b(?:today|now|current[ _]?(?:date|time|day)\w*|the date is|it is)\b|(?:^|\n)date:",
    open_time=r"\b(?:first|earliest|soonest|next|latest|any|whenever|asap|soon|morning|afternoon|evening|tonight)\b",
    days=r"[ -](?:(?:more|extra|business|working) )*(?:nights?|days?)\b",
    relative_days={
        r"\b(?:today|tonight|this (?:morning|afternoon|evening))\b": [0],
        r"(?<!after )\btomorrow\b": [1],
        r"\bafter tomorrow\b": [2],
        r"\b(?:yesterday|last night)\b": [-1],
        r"\bbefore yesterday\b": [-2],
        r"\b(?:this|next|last|past|coming|the) week(?:end)?\b": range(-14, 15),
        r"\b(?:this|next|last|past|coming|the) month\b": range(-62, 63),
        r"\b(?:(?:this|next|last|past|the) (?:quarter|year)|q[1-4]|ytd)\b": range(-731, 732),
        r"\b(?:(?:in|within|next|last|past) \w+ (?:\w+ )?(?:day|week|month)s?|ago)\b": [],  # by the length given
    },
    shifts={
        r"\b(?:a|an extra|another|next|following|previous|the) (?:day|night)\b": [1],
        r"\b(?:a|an extra|another|next|following|previous) week\b": [7],
        r"\bfortnight\b": [14],
        r"\b(?:a|an extra|another|next|following) month\b": range(28, 32),
    },
    minutes={r"\ban hour\b": [60], r"\bhalf (?:an )?hour\b": [30], r"\bhour and a half\b": [90]},
    source_label=r"\b(?:sources?|see|ref|according to|per|from)\b:?",
)
