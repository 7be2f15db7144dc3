"""A fund-facts agent, with one flaw for the tutorial to find.

Backsight starts it once for each turn: one JSON object on standard input, and one on standard output.
"""

import json
import sys
from typing import Any

Json = dict[str, Any]

# The words that ask for a fact, and the field that holds it.
TOPICS = {"expense ratio": "expense_ratio", "yield": "yield", "manager": "manager", "benchmark": "benchmark"}


def percent(fraction: float) -> str:
    return f"{fraction:g}%"


def reply(turn: Json) -> Json:
    request: str = turn["request"].lower()
    funds: Json = turn["fixtures"]["fund_facts"]
    # A follow-up may not name its fund, so the last one is kept as state.
    fund = next((name for name in funds if name.lower() in request), turn["state"])
    topic = next((topic for topic in TOPICS if topic in request), None)
    if fund is None or topic is None:
        return {"steps": [], "abstention": "I have no such fact on record."}

    field = TOPICS[topic]
    value = funds[fund][field]
    written = value if isinstance(value, str) else percent(value)
    return {
        "steps": [{"kind": "tool", "name": "fund_facts", "arguments": {"fund": fund}, "text": {field: value}}],
        "answer": f"The {topic} of the {fund} fund is {written}.",
        "state": fund,
    }


if __name__ == "__main__":
    print(json.dumps(reply(json.load(sys.stdin))))
