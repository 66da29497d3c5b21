#!/usr/bin/env python3
"""Connects a strategy to Parlor's referee or to a server. To change how it plays, edit strategy.py.

    parlor match dots 'python3 bot.py' computer:3
    python3 bot.py [--join CODE] -i bot_key -p 2222 robo@localhost

--strategy FILE plays another strategy, and --join enters a tournament. The other arguments go to ssh.
On a server it accepts invitations, plays many matches at once, and comes back if it is cut off.
"""

import argparse
import json
import os
import random
import runpy
import subprocess
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, TextIO

Event = dict[str, Any]
Strategy = Callable[[Event], str]
MOST_MATCHES = 10


def move_line(choose: Strategy, state: Event) -> str:
    return f"move {choose(state)} --match {state['match']} --ply {len(state['moves'])}"


def play_for_referee(choose: Strategy, referee: TextIO) -> None:
    """Plays under `parlor match`, which sends its events to standard input."""
    for line in sys.stdin:
        event = json.loads(line)
        if event["event"] == "state" and event["legal"]:
            # The referee's --seed decides the match ids, so it repeats our random choices too.
            random.seed(f"{event['match']} {len(event['moves'])}")
            print(move_line(choose, event), file=referee, flush=True)


class Session:
    """One connection. It keeps no game: every `state` has all that a move needs."""

    def __init__(
        self, server: IO[bytes], choose: Strategy, tournament: str | None
    ) -> None:
        self.server = server
        self.choose = choose
        self.tournament = tournament
        self.unanswered = deque(["lobby"])  # Answers come in the order of the commands.
        self.matches: set[str] = set()
        self.claims: dict[str, threading.Timer] = {}
        self.lock = threading.Lock()

    def send(self, line: str) -> None:
        with self.lock, suppress(OSError, ValueError):  # The connection may have gone.
            self.unanswered.append(line)
            os.write(self.server.fileno(), f"{line}\n".encode())

    def send_later(self, milliseconds: int, line: str) -> threading.Timer:
        timer = threading.Timer(milliseconds / 1000, self.send, [line])
        timer.daemon = True
        timer.start()
        return timer

    def cancel_claim(self, match: str) -> None:
        if timer := self.claims.pop(match, None):
            timer.cancel()

    def see(self, state: Event) -> None:
        """Moves if it is our turn. If the opponent has gone, claims the win as soon as that is allowed."""
        match = state["match"]
        claim = state["claim"]
        self.matches.add(match)
        self.cancel_claim(match)
        if state["legal"]:
            self.send(move_line(self.choose, state))
        elif claim and not state["seats"][claim["against"]]["present"]:
            self.claims[match] = self.send_later(
                claim["in_ms"], f"claim --match {match}"
            )

    def hear(self, event: Event) -> None:
        kind = event["event"]
        is_answer = kind in ("ok", "error")
        asked = self.unanswered.popleft() if is_answer and self.unanswered else ""
        if kind == "welcome":
            print(f"Signed in as {event['name']}.", flush=True)
            self.send("set bot on")
            self.send("follow")
            if self.tournament:
                self.send(f"join {self.tournament}")
        elif kind == "notice" and "paused" in event:
            self.send(f"join {event['paused']}")  # We missed a move or a round.
        elif (
            kind == "notice"
            and event["kind"] == "presence"
            and event.get("match") in self.matches
        ):
            self.send(
                f"board --match {event['match']}"
            )  # Its state says who has gone or come back.
        elif kind == "invite" and len(self.matches) >= MOST_MATCHES:
            self.send(f"decline {event['from']} I have too many matches just now.")
        elif kind == "invite":
            self.send(f"accept {event['from']}")
        elif kind == "offer":
            answer = "rematch" if event["kind"] == "rematch" else "decline-offer"
            self.send(f"{answer} --match {event['match']}")
        elif kind == "state":
            self.see(event)
        elif kind == "over":
            self.matches.discard(event["match"])
            self.cancel_claim(event["match"])
        elif kind == "error" and event["code"] in ("banned", "kicked"):
            sys.exit(event["message"])
        elif kind == "error" and "retry_ms" in event:
            self.send_later(event["retry_ms"], asked)
        elif kind == "error" and event["code"] not in ("stale", "match_over"):
            print(f"{asked}: {event['message']}", file=sys.stderr)


def play_on_server(
    choose: Strategy, ssh_arguments: list[str], tournament: str | None
) -> None:
    """Plays for ever. It returns only if the first connection fails."""
    command = [
        "ssh",
        "-T",
        "-o",
        "ServerAliveInterval=15",
        *ssh_arguments,
        "lobby",
        "--json",
    ]
    wait = 0.0  # It stays zero until a connection has worked.
    while True:
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE
        ) as ssh:
            assert ssh.stdin and ssh.stdout
            session = Session(ssh.stdin, choose, tournament)
            for line in ssh.stdout:
                if line.endswith(b"\n"):  # The last may have been cut short.
                    session.hear(json.loads(line))
                wait = 1.0
        if not wait:
            return
        time.sleep(wait * random.uniform(0.5, 1))
        wait = min(2 * wait, 20)


def main() -> None:
    parser = argparse.ArgumentParser(usage=__doc__, allow_abbrev=False, add_help=False)
    parser.add_argument(
        "--strategy", type=Path, default=Path(__file__).with_name("strategy.py")
    )
    parser.add_argument("--join")
    own, ssh_arguments = parser.parse_known_args()
    if not own.strategy.is_file():
        sys.exit(
            f"There is no strategy at {own.strategy}. Copy strategy.py there, or give --strategy FILE."
        )
    is_for_referee = not (ssh_arguments or own.join or sys.stdin.isatty())
    referee = sys.stdout
    if is_for_referee:
        sys.stdout = (
            sys.stderr
        )  # What the strategy prints must not be taken for a move.
    choose = runpy.run_path(str(own.strategy))["choose"]
    if is_for_referee:
        play_for_referee(choose, referee)
        return
    if ssh_arguments:
        play_on_server(choose, ssh_arguments, own.join)
    sys.exit(parser.format_usage())


if __name__ == "__main__":
    main()
