"""A port for a server that a test is about to start."""

import socket


def free_port():
    """Return a port that a server may bind, and that nobody else is given for about a minute.

    The system holds a port back after closing a connection on it. One that was only probed could
    go to another test before its server starts.
    """
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = server.getsockname()
        with socket.create_connection(address):
            server.accept()[0].close()
    return address[1]
