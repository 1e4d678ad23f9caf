"""A self-signed certificate for the name `localhost`."""

import subprocess


def make_certificate(folder, user=None):
    """Return the files of a new certificate and its key, named as PostgreSQL expects."""
    make = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2"
    name = "-subj /CN=localhost -addext subjectAltName=DNS:localhost"
    command = f"{make} {name} -keyout server.key -out server.crt".split()
    subprocess.run(command, cwd=folder, user=user, check=True, capture_output=True)
    return folder / "server.crt", folder / "server.key"
