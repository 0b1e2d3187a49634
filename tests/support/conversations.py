"""Short ways to write messages in OpenAI's layout."""

import json


def system(text):
    return {"role": "system", "content": text}


def user(text):
    return {"role": "user", "content": text}


def assistant(text):
    return {"role": "assistant", "content": text}


def call(tool, key="c", /, **arguments):
    function = {"name": tool, "arguments": json.dumps(arguments, ensure_ascii=False)}
    return {"role": "assistant", "content": None, "tool_calls": [{"id": key, "type": "function", "function": function}]}


def result(value, key="c"):
    return {"role": "tool", "tool_call_id": key, "content": value if isinstance(value, str) else json.dumps(value)}


ORDER = {"order_id": "A-1057", "status": "in_transit", "carrier": "UPS"}
LOOKUP = [user("Where is order A-1057?"), call("get_order", order_id="A-1057"), result(ORDER)]
EARLY_FAULT = [*LOOKUP, assistant("Order A-1057 was delivered by FedEx."), user("Thanks!"), assistant("Thanks")]
BAD_CALL = [user("Refund $20 on order A-1057"), call("refund", order_id="A-9999", amount=20)]
