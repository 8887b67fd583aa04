"""Parse the command line, and turn every refusal into one message and exit status 2."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType
from typing import NoReturn

lazy from lc_core import InputError, __version__

_COMMANDS = frozendict(
    run="analyse a file",
    map="analyse many constructs",
    match="see who would match in a join",
    study="run a simulation study from a file",
)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message}\n")


def _import_at_start(module: str) -> ModuleType:
    """In a process of our own, skip the work that libraries do in vain while they load and while Python ends."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads would spin, and the engine never uses them
    atexit.register(gc.freeze)
    gc.disable()
    imported = import_module(module)
    gc.freeze()  # modules last, so the collector need never search them
    gc.enable()
    return imported


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")  # a pipe on Windows would otherwise choke on ξ and →
    name = arguments.pop(0) if arguments and arguments[0] in _COMMANDS else None
    # Each command is imported on its own, so that the dashboard starts without the engine.
    command = (_import_at_start if argv is None else import_module)(f"lc_app.cli.{name or 'dashboard'}")
    others = "; ".join(f"“latent-causation {key} --help”: {text}" for key, text in _COMMANDS.items())
    parser = _Parser(
        " ".join(filter(None, ["latent-causation", name])),
        description=command.__doc__,
        epilog=None if name else f"Also {others}.",
    )
    parser.add_argument("--version", action="store_true", help="print the version and stop")
    command.add_arguments(parser)
    if "--version" in arguments:  # argparse's own action would load the engine at every start
        print(f"Latent Causation {__version__}")
        return 0
    args = parser.parse_args(arguments)
    try:
        command.execute(args)
    except KeyboardInterrupt:
        return 130
    except OSError as error:
        parser.error(f"{error.filename}: {error.strerror}." if error.filename else str(error))
    except InputError as error:
        parser.error(str(error))
    return 0
