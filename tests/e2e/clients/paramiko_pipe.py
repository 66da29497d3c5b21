"""Joins standard input and output to a command on a local server, through paramiko.

Usage: paramiko_pipe.py PORT USER COMMAND [KEY_FILE]
"""

import os
import sys
import threading

import paramiko


def send_input(channel: paramiko.Channel) -> None:
    while data := os.read(sys.stdin.fileno(), 4096):
        channel.sendall(data)


def main() -> int:
    port, user, command, *key_file = sys.argv[1:]
    client = paramiko.SSHClient()
    client.set_missing_host_key_policy(paramiko.AutoAddPolicy())
    client.connect(
        "127.0.0.1",
        int(port),
        user,
        password=None if key_file else "",
        key_filename=key_file[0] if key_file else None,
        allow_agent=False,
        look_for_keys=False,
    )
    feed, output, _ = client.exec_command(command)
    threading.Thread(target=send_input, args=[feed.channel], daemon=True).start()
    for line in output:
        print(line, end="", flush=True)
    return output.channel.recv_exit_status()


if __name__ == "__main__":
    sys.exit(main())
