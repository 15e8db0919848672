"""`convlab-msp serve`."""

import socket
import sys
from argparse import Namespace

import uvicorn

from convlab_msp.errors import InputError
from convlab_msp.limits import Limits
from convlab_msp.server.app import create_app
from convlab_msp.tracker import Tracker


def run(arguments: Namespace) -> None:
    limits = Limits(sessions=arguments.max_sessions, idle_seconds=arguments.idle_seconds)
    app = create_app(Tracker.load(arguments.model, threads=1), limits)
    ipv6 = ":" in arguments.host
    try:
        listener = socket.create_server(
            (arguments.host, arguments.port), family=socket.AF_INET6 if ipv6 else socket.AF_INET
        )
    except OSError as error:
        raise InputError(f"cannot listen on {arguments.host} port {arguments.port}: {error.strerror}") from None
    # Connections inherit this. Without it each answer's body waits for the acknowledgement of its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    host = f"[{arguments.host}]" if ipv6 else arguments.host
    print(f"Serving on http://{host}:{listener.getsockname()[1]}/", file=sys.stderr, flush=True)
    # No access log: its paths hold session ids, which are all that guards a session.
    uvicorn.Server(uvicorn.Config(app, access_log=False, log_level="warning")).run([listener])
