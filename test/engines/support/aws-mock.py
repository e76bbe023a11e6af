"""Serves moto on the loopback of a new network namespace, until stdin closes. Prints a line once it listens."""

import fcntl
import logging
import socket
import struct
import sys

from moto.server import ThreadedMotoServer

# A new namespace starts with its loopback down.
SIOCSIFFLAGS, IFF_UP = 0x8914, 1
fcntl.ioctl(socket.socket(), SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))

logging.getLogger("werkzeug").setLevel(logging.ERROR)
ThreadedMotoServer("127.0.0.1", 5000, verbose=False).start()
print("ready", flush=True)
sys.stdin.read()
