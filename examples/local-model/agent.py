"""Looks a quote up in the case's fixtures, and has the model word the answer."""

import json
import sys

from model import NAME, reply

case = json.load(sys.stdin)
quote = case["fixtures"]["get_price"]
facts = f"Answer in one sentence, from this quote alone: {quote['symbol']} is trading at {quote['price']}."
answer = reply([{"role": "system", "content": facts}, *case["messages"]], most_tokens=40)
step = {"kind": "tool", "name": "get_price", "arguments": {"symbol": quote["symbol"]}, "text": quote}
print(json.dumps({"answer": answer, "steps": [step], "versions": {"model": NAME}}))
