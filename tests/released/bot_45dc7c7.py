#!/usr/bin/env python3
"""A Parlor bot: it accepts invitations and plays all three games.

Its arguments go to ssh:  python3 bot.py -i bot_key -p 2222 robo@localhost
"""

import json
import random
import subprocess
import sys
import time
from collections import Counter
from typing import Any

Event = dict[str, Any]
PATIENCE = 120  # Seconds of a silent opponent before it will play somebody else.


def card_move(state: Event) -> str:
    """Keeps pairs, and takes the revealed card if it matches one in hand."""
    view = state["view"]
    ranks = [card[0] for card in view["hand"]]
    if "r" in state["legal"]:
        return "r" if view["revealed"][0] in ranks else "h"
    held = Counter([*ranks, view["revealed"][0]])
    loneliest = min(ranks, key=lambda rank: (held[rank], random.random()))
    return str(ranks.index(loneliest) + 1)


def choose(state: Event) -> str:
    """Your cleverness goes here. Any move in `legal` will do."""
    if state["game"] == "three":
        return card_move(state)
    return str(random.choice(state["legal"]))


class Bot:
    """Turns events into commands, one match at a time."""

    def __init__(self) -> None:
        self.busy_until = 0.0

    def replies(self, event: Event) -> list[str]:
        kind = event["event"]
        if kind == "welcome":
            print(f"Signed in as {event['name']}.", flush=True)
            return ["set bot on"]
        if kind == "invite":
            busy = time.monotonic() < self.busy_until
            return [f"{'decline' if busy else 'accept'} {event['from']}"]
        if kind == "offer":
            return ["rematch" if event["kind"] == "rematch" else "decline-offer"]
        if kind == "state":
            self.busy_until = time.monotonic() + PATIENCE
            return [f"move {choose(event)}"] if event["legal"] else []
        if kind in ("over", "left"):
            self.busy_until = 0.0
        if kind == "error":
            print(event["message"], file=sys.stderr)
        return []


def main() -> int:
    command = ["ssh", "-T", *sys.argv[1:], "lobby", "--json"]
    bot, pipe = Bot(), subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8") as ssh:
        assert ssh.stdin and ssh.stdout
        for line in ssh.stdout:
            for reply in bot.replies(json.loads(line)):
                print(reply, file=ssh.stdin, flush=True)
    return ssh.returncode


if __name__ == "__main__":
    sys.exit(main())
