"""Runs a command on a local server through libssh2, and prints its output.

Usage: libssh2_command.py PORT USER COMMAND KEY_FILE
"""

import ctypes
import socket
import sys


def main() -> None:
    user, command, key = (argument.encode() for argument in sys.argv[2:])
    ssh = ctypes.CDLL("libssh2.so.1")
    ssh.libssh2_session_init_ex.restype = ssh.libssh2_channel_open_ex.restype = (
        ctypes.c_void_p
    )
    ssh.libssh2_init(0)
    link = socket.create_connection(("127.0.0.1", int(sys.argv[1])))
    session = ctypes.c_void_p(ssh.libssh2_session_init_ex(None, None, None, None))
    assert ssh.libssh2_session_handshake(session, link.fileno()) == 0, "no key exchange"
    assert (
        ssh.libssh2_userauth_publickey_fromfile_ex(
            session, user, len(user), None, key, b""
        )
        == 0
    )
    opened = ssh.libssh2_channel_open_ex(session, b"session", 7, 65536, 8192, None, 0)
    channel, output = ctypes.c_void_p(opened), ctypes.create_string_buffer(8192)
    assert (
        ssh.libssh2_channel_process_startup(channel, b"exec", 4, command, len(command))
        == 0
    )
    while (
        length := ssh.libssh2_channel_read_ex(channel, 0, output, ctypes.c_size_t(8192))
    ) > 0:
        sys.stdout.buffer.write(output.raw[:length])


if __name__ == "__main__":
    main()
