"""Open the Latent Causation dashboard in a browser."""

import argparse
import socket
import threading
import time
import webbrowser
from contextlib import suppress
from pathlib import Path

lazy import click
lazy from streamlit.web import cli

from lc_app import LOOPBACK
lazy from lc_app.server.privacy import keep_data_private

_FIRST_PORT = 8501


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=_port, help=f"default: the first free one from {_FIRST_PORT}")
    parser.add_argument("--host", default=LOOPBACK[0], help="address to listen on; 0.0.0.0 lets a class connect")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")


def execute(args: argparse.Namespace) -> None:
    keep_data_private()
    port = _free_port(args.host, args.port)
    own_host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(args.host, args.host)
    url = f"http://{f'[{own_host}]' if ':' in own_host else own_host}:{port}"
    flags = [f"--server.address={args.host}", f"--server.port={port}", "--logger.hideWelcomeMessage=true"]
    print(f"Latent Causation is at {url}. Press Ctrl+C to stop it.", flush=True)
    if args.host not in LOOPBACK:
        flags.append("--server.allowedHosts=*")
        print(
            f"Anyone who can reach this computer on port {port} can use it, and uploads are not encrypted.", flush=True
        )
    if not args.no_browser:
        threading.Thread(target=_open_when_ready, args=(own_host, port, url), daemon=True).start()
    with suppress(click.Abort):  # Ctrl+C
        cli.main(["run", str(_app_file()), *flags], standalone_mode=False)


def _port(text: str) -> int:
    if not text.isdecimal() or not 1 <= int(text) <= 65535:
        raise argparse.ArgumentTypeError("a port is a whole number from 1 to 65535")
    return int(text)


def _app_file() -> Path:
    package = Path(__file__).resolve().parents[1]
    installed = package / "dashboard" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"


def _free_port(host: str, wanted: int | None) -> int:
    for port in [wanted] if wanted else range(_FIRST_PORT, _FIRST_PORT + 100):
        try:
            socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET).close()
        except OSError as error:
            problem = error.strerror
        else:
            return port
    raise OSError(f"Cannot listen on {host}, port {port}: {problem}. Choose another --port or --host.")


def _open_when_ready(host: str, port: int, url: str) -> None:
    for _ in range(600):
        try:
            socket.create_connection((host, port), 1).close()
        except OSError:
            time.sleep(0.1)
        else:
            webbrowser.open(url)
            return
