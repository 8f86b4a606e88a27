"""Serves moto on a free loopback port, prints its URL, and runs until standard input closes."""

import sys

try:
    from moto.server import ThreadedMotoServer
except ImportError as error:
    sys.exit(f"{error}: run the tests with scripts/test, which installs moto")

server = ThreadedMotoServer(ip_address="127.0.0.1", port=0, verbose=False)
server.start()
host, port = server.get_host_and_port()
print(f"http://{host}:{port}")
sys.stdin.read()
