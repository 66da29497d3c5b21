#!/usr/bin/env python3
"""A Parlor bot: it accepts invitations, plays many matches at once, and comes back if cut off.

    python3 bot.py [--join CODE] -i bot_key -p 2222 robo@localhost

--join enters a tournament. The other arguments go to ssh.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import threading
import time
from collections import Counter, deque
from contextlib import suppress
from typing import IO, Any

Event = dict[str, Any]
MOST_MATCHES = 10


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


class Session:
    """One connection. It keeps no game: every `state` has all that a move needs."""

    def __init__(self, server: IO[bytes], tournament: str | None) -> None:
        self.server, self.tournament = server, tournament
        self.unanswered = deque(["lobby"])  # Answers come in the order of the commands.
        self.matches: set[str] = set()
        self.lock = threading.Lock()

    def send(self, line: str) -> None:
        with self.lock, suppress(OSError, ValueError):  # The connection may have gone.
            self.unanswered.append(line)
            os.write(self.server.fileno(), f"{line}\n".encode())

    def hear(self, event: Event) -> None:
        kind = event["event"]
        asked = (
            self.unanswered.popleft()
            if kind in ("ok", "error") and self.unanswered
            else ""
        )
        if kind == "welcome":
            print(f"Signed in as {event['name']}.", flush=True)
            self.send("set bot on")
            self.send("follow")
            if self.tournament:
                self.send(f"join {self.tournament}")
        elif kind == "notice" and f"join {self.tournament}" in event["message"]:
            self.send(f"join {self.tournament}")  # A missed first move has paused us.
        elif kind == "invite" and len(self.matches) >= MOST_MATCHES:
            self.send(f"decline {event['from']} I have too many matches just now.")
        elif kind == "invite":
            self.send(f"accept {event['from']}")
        elif kind == "offer":
            answer = "rematch" if event["kind"] == "rematch" else "decline-offer"
            self.send(f"{answer} --match {event['match']}")
        elif kind == "state":
            self.matches.add(event["match"])
            if event["legal"]:
                aim = f"--match {event['match']} --ply {len(event['moves'])}"
                self.send(f"move {choose(event)} {aim}")
        elif kind == "over":
            self.matches.discard(event["match"])
        elif kind == "error" and event["code"] in ("banned", "kicked"):
            sys.exit(event["message"])
        elif kind == "error" and "retry_ms" in event:
            retry = threading.Timer(event["retry_ms"] / 1000, self.send, [asked])
            retry.daemon = True
            retry.start()
        elif kind == "error" and event["code"] not in ("stale", "match_over"):
            print(f"{asked}: {event['message']}", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__, allow_abbrev=False, add_help=False)
    parser.add_argument("--join")
    own, for_ssh = parser.parse_known_args()
    command = ["ssh", "-T", "-o", "ServerAliveInterval=15", *for_ssh, "lobby", "--json"]
    pipe, wait = subprocess.PIPE, 0.0  # No wait yet: it has never been connected.
    while True:
        with subprocess.Popen(command, stdin=pipe, stdout=pipe) as ssh:
            assert ssh.stdin and ssh.stdout
            session = Session(ssh.stdin, own.join)
            for line in ssh.stdout:
                if line.endswith(b"\n"):  # The last may have been cut short.
                    session.hear(json.loads(line))
                wait = 1.0
        if not wait:
            sys.exit(parser.format_usage())
        time.sleep(wait * random.uniform(0.5, 1))
        wait = min(2 * wait, 20)


if __name__ == "__main__":
    main()
