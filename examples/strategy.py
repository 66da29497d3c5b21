"""How the bot chooses its moves. This is the file to edit; bot.py connects it."""

import random
from collections import Counter
from typing import Any

State = dict[str, Any]


def choose(state: State) -> str:
    """Returns one of the moves in state["legal"]. It is called only on your turn."""
    if state["game"] == "three":
        return card_move(state)
    return str(random.choice(state["legal"]))


def card_move(state: State) -> str:
    """Keeps pairs, and takes the revealed card if it matches one in hand."""
    view = state["view"]
    ranks = [card[0] for card in view["hand"]]
    if "r" in state["legal"]:
        return "r" if view["revealed"][0] in ranks else "h"
    held = Counter([*ranks, view["revealed"][0]])
    loneliest = min(ranks, key=lambda rank: (held[rank], random.random()))
    return str(ranks.index(loneliest) + 1)
