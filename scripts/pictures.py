#!/usr/bin/env python3
"""Remake docs/pictures, with the README's moving demo, by playing on a running server through the system's ssh.

    cargo build --release && scripts/pictures.py target/release/parlor

Needs `pip install pyte pillow` and the DejaVu Sans Mono font.
"""

import fcntl
import json
import os
import pty
import random
import select
import struct
import subprocess
import sys
import tempfile
import termios
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pyte
from PIL import Image, ImageDraw, ImageFont

COLUMNS, ROWS = 80, 24
WIDTH, HEIGHT, MARGIN = 10, 20, 12
PICTURES = Path(__file__).resolve().parent.parent / "docs" / "pictures"
RIGHT, LEFT, DOWN, UP = "\x1b[C", "\x1b[D", "\x1b[B", "\x1b[A"
# A game of Four in a Row that its starter loses.
LOST_GAME = "47211344512311414323"
# The time between two frames of the demo, in seconds.
FRAME_TIME = 0.08
# Which halves of a cell a block character covers. A font leaves seams between them.
HALVES = {"▀": [0], "▄": [1], "█": [0, 1]}


class Server:
    """A server in a scratch folder, and the clients that it takes down with it."""

    def __init__(self, binary: str, stack: ExitStack) -> None:
        self.stack = stack
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        command = [binary, "serve", "--dir", str(self.folder), "--listen", "127.0.0.1:0"]
        command += ["--public-address", "games.example.org:22", "--unlimited", "127.0.0.1"]
        process = self.start(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        assert process.stdout
        self.port = process.stdout.readline().strip().rpartition(":")[2]

    def start(self, command: list[str], **options: Any) -> subprocess.Popen[str]:
        process = self.stack.enter_context(subprocess.Popen(command, text=True, **options))
        self.stack.callback(process.terminate)
        return process

    def ssh(self, name: str) -> list[str]:
        key = str(self.folder / name)
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
        options = ["IdentitiesOnly=yes", "StrictHostKeyChecking=no", f"UserKnownHostsFile={os.devnull}"]
        options += ["LogLevel=error", "SetEnv=COLORTERM=truecolor LANG=C.UTF-8"]
        flags = [f"-o{option}" for option in options]
        return ["ssh", "-F", os.devnull, *flags, "-i", key, "-p", self.port, f"{name}@127.0.0.1"]


class Extra:
    """A player in the background, on the JSON face."""

    def __init__(self, server: Server, name: str) -> None:
        command = [*server.ssh(name), "lobby", "--json"]
        self.process = server.start(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=1)
        self.wait_for("ok")

    def wait_for(self, kind: str) -> dict[str, Any]:
        assert self.process.stdout
        for line in self.process.stdout:
            event: dict[str, Any] = json.loads(line)
            if event["event"] == kind:
                return event
            if event["event"] == "error":
                raise SystemExit(line)
        raise SystemExit("the server hung up")

    def send(self, command: str) -> None:
        print(command, file=self.process.stdin)
        self.wait_for("ok")


class Star:
    """The player whose terminal is pictured."""

    def __init__(self, server: Server, name: str) -> None:
        self.terminal, tty = pty.openpty()
        fcntl.ioctl(tty, termios.TIOCSWINSZ, struct.pack("4H", ROWS, COLUMNS, 0, 0))
        server.start(server.ssh(name), stdin=tty, stdout=tty, env={**os.environ, "TERM": "xterm-256color"})
        self.screen = pyte.Screen(COLUMNS, ROWS)
        self.stream = pyte.ByteStream(self.screen)
        self.wait_for("Compete")

    def read(self, seconds: float) -> bool:
        ready = bool(select.select([self.terminal], [], [], seconds)[0])
        if ready:
            self.stream.feed(os.read(self.terminal, 1 << 16))
        return ready

    def wait_for(self, text: str) -> None:
        deadline = time.monotonic() + 30
        while not any(text in line for line in self.screen.display):
            if not self.read(0.1) and time.monotonic() > deadline:
                raise SystemExit("\n".join([f"never saw {text!r} in:", *self.screen.display]))

    def press(self, keys: str) -> None:
        os.write(self.terminal, keys.encode())

    def pose(self, name: str) -> None:
        while self.read(1.0):
            pass
        paint(self.screen).save(PICTURES / f"{name}.png", optimize=True)


class Film:
    """A moving picture of a player's terminal."""

    def __init__(self, star: Star) -> None:
        self.star = star
        self.frames: list[Image.Image] = []

    def record(self, seconds: float, keys: str = "") -> None:
        """Presses the keys, and films what follows."""
        self.star.press(keys)
        for _ in range(round(seconds / FRAME_TIME)):
            self.star.read(FRAME_TIME)
            while self.star.read(0.005):
                pass
            is_new = self.star.screen.dirty or not self.frames
            self.frames.append(paint(self.star.screen) if is_new else self.frames[-1])
            self.star.screen.dirty.clear()

    def save(self, name: str) -> None:
        first, *rest = self.frames
        first.save(
            PICTURES / f"{name}.gif", save_all=True, append_images=rest, duration=FRAME_TIME * 1000, loop=0
        )


def paint(screen: pyte.Screen) -> Image.Image:
    fonts = [ImageFont.truetype(f"DejaVuSansMono{weight}.ttf", 17) for weight in ("", "-Bold")]
    size = (COLUMNS * WIDTH + 2 * MARGIN, ROWS * HEIGHT + 2 * MARGIN)
    image = Image.new("RGB", size, f"#{screen.buffer[0][0].bg}")
    pen = ImageDraw.Draw(image)
    cells = [
        (MARGIN + column * WIDTH, MARGIN + row * HEIGHT, screen.buffer[row][column])
        for row in range(ROWS)
        for column in range(COLUMNS)
    ]
    for x, y, cell in cells:
        for half in (0, 1):
            color = cell.fg if half in HALVES.get(cell.data, []) else cell.bg
            top = y + half * HEIGHT // 2
            pen.rectangle((x, top, x + WIDTH - 1, top + HEIGHT // 2 - 1), fill=f"#{color}")
    for x, y, cell in cells:
        # The font has no emoji.
        if cell.data.strip() and cell.data not in HALVES and ord(cell.data[0]) < 0x10000:
            pen.text((x, y), cell.data, font=fonts[cell.bold], fill=f"#{cell.fg}")
    return image


def play(ann: Star, bob: Extra, proposal: str, moves: list[str]) -> None:
    """bob invites ann, and each move is made by whoever has the turn."""
    bob.send(f"invite ann {proposal}")
    ann.press("/accept bob\r")
    for move in moves:
        state = bob.wait_for("state")
        if state["turn"] == state["you"]:
            bob.send(f"move {move}")
        else:
            ann.wait_for("Your turn")
            ann.press(f"/move {move}\r")


def dots_game(side: int, boxes: int) -> list[str]:
    """Sensible moves until this many boxes are closed."""

    def edge(row: int, column: int, down: int) -> str:
        return f"{chr(97 + column)}{row + 1}{chr(98 + column - down)}{row + 1 + down}"

    squares = [
        {edge(row, column, 0), edge(row + 1, column, 0), edge(row, column, 1), edge(row, column + 1, 1)}
        for row in range(side)
        for column in range(side)
    ]
    free = sorted(set().union(*squares))
    random.Random(5).shuffle(free)
    moves: list[str] = []

    def harm(move: str) -> int:
        missing = {len(square.difference(moves)) for square in squares if move in square}
        return 0 if 1 in missing else 2 if 2 in missing else 1

    while sum(square.issubset(moves) for square in squares) < boxes:
        moves.append(min((move for move in free if move not in moves), key=harm))
    return moves


def film_demo(server: Server) -> None:
    """A newcomer accepts an invitation, loses at Four in a Row, and learns why."""
    bob = Extra(server, "bob")
    ann = Star(server, "ann")
    film = Film(ann)
    film.record(1.6)
    for key in (DOWN, DOWN, DOWN):
        film.record(0.4, key)
    bob.send("invite ann four --first them")
    film.record(1.8)
    film.record(1.2, "y")
    columns = iter(LOST_GAME)
    for own, reply in zip(columns, columns, strict=True):
        film.record(0.5, own)
        bob.send(f"move {reply}")
        film.record(0.5)
    film.record(1.6)
    ann.press("v")
    ann.wait_for("lost the round")
    film.record(5)
    film.save("demo")


def main() -> None:
    with ExitStack() as stack:
        film_demo(Server(sys.argv[1], stack))

    with ExitStack() as stack:
        server = Server(sys.argv[1], stack)
        bob, cleo, dev, eve = (Extra(server, name) for name in ("bob", "cleo", "dev", "eve"))
        ann = Star(server, "ann")

        play(ann, bob, "tictactoe --first them", ["5", "2", "1", "9", "7", "4", "3"])
        ann.wait_for("Match over")
        ann.pose("tictactoe")

        play(ann, bob, "dots --size 5x5 --first them", dots_game(5, 11))
        ann.pose("dots")

        play(ann, bob, "four --first them", list("4434453352625537"))
        ann.wait_for("16 bob")
        ann.pose("four")

        play(ann, bob, "four --first them", list(LOST_GAME))
        ann.wait_for("bob wins")
        ann.press("/review\r")
        ann.wait_for("lost the round")
        ann.pose("review")

        play(ann, bob, "three --to 3 --first them", ["1", "h", "2", "h", "3", "h", "1", "h"])
        ann.wait_for("8 bob")
        ann.pose("three")

        ann.press("/leave\r")
        ann.press("/lesson double-cross\rd3d4")
        ann.wait_for("Solved!")
        ann.press("/next\rs")
        ann.wait_for("2/4")
        ann.pose("lesson")

        ann.press("/explore tictactoe\r159t")
        ann.wait_for("With best play")
        ann.pose("explore")

        ann.press("/leave\r")
        ann.wait_for("Compete")
        cleo.send("say anyone for 8x8?")
        dev.send("say after this one")
        eve.send("play dots")
        dev.send("invite ann tictactoe --to 3")
        ann.pose("lobby")

    with ExitStack() as stack:
        server = Server(sys.argv[1], stack)
        ann = Star(server, "ann")
        ann.press("/tournament create dots --format swiss --name Lunch\r")
        ann.wait_for(" join ")
        code = "".join(ann.screen.display).partition(" join ")[2].split()[0]
        for name in ("bob", "cleo", "dev", "eve"):
            Extra(server, name).send(f"join {code}")
        ann.wait_for("4 entrants")
        ann.pose("tournament")


if __name__ == "__main__":
    main()
