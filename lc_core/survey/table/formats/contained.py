"""Run a reader that rests on native code in a process of its own, so that a damaged file can crash only that.

The file goes in and the table comes back through pipes: nothing touches the disk.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, cast
lazy import resource

from lc_core.base import InputError

_LARGEST_FOR_REUSE = 5 * 2**20  # bytes; after a larger file the process ends, and so gives its memory back
_SECONDS, _BYTES_A_SECOND = 60, 200_000  # that a reader gets before it counts as stuck
_idle: list[subprocess.Popen[bytes]] = []

if hasattr(os, "register_at_fork"):  # a forked child must not share its parent's pipes
    os.register_at_fork(after_in_child=_idle.clear)


def start_reader() -> None:
    """Ahead of need, since a new process takes a moment. It ends when ours does."""
    _idle.append(_new_process())


def contained[Result](read: Callable[..., Result], content: bytes, *arguments: object) -> Result:
    """read(content, *arguments). Whatever goes wrong but an InputError or a MemoryError is a ChildProcessError."""
    process = _idle_process() or _new_process()
    limit = threading.Timer(_SECONDS + len(content) / _BYTES_A_SECOND, process.kill)
    limit.daemon, is_sound = True, False
    limit.start()
    try:
        _send((read, content, *arguments), cast(IO[bytes], process.stdin))
        outcome = pickle.load(cast(IO[bytes], process.stdout))
        is_sound = not isinstance(outcome, Exception)
    except (EOFError, OSError, pickle.UnpicklingError) as error:
        raise ChildProcessError("The reader stopped.") from error
    finally:
        limit.cancel()
        if is_sound and len(content) <= _LARGEST_FOR_REUSE and not _idle:
            _idle.append(process)
        else:
            _end(process)
    if isinstance(outcome, Exception):
        raise outcome
    return outcome


def serve() -> None:
    """The other process."""
    if sys.platform != "win32":
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a crash would otherwise write the file's content to disk
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not get among the answers
    while True:
        _send(_outcome(*pickle.load(sys.stdin.buffer)), answers)


def _outcome(read: Callable[..., Any], *arguments: object) -> Any:
    try:
        return read(*arguments)
    except (InputError, MemoryError) as error:
        return error
    except Exception as error:
        return ChildProcessError(repr(error))


def _new_process() -> subprocess.Popen[bytes]:
    paths = os.pathsep.join([str(Path(__file__).parents[4]), *filter(None, sys.path)])
    command = [sys.executable, "-P", "-c", f"from {__name__} import serve; serve()"]
    pipes: dict[str, Any] = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    return subprocess.Popen(command, env=os.environ | {"PYTHONPATH": paths}, **pipes)


def _idle_process() -> subprocess.Popen[bytes] | None:
    with suppress(IndexError):
        while (process := _idle.pop()).poll() is not None:  # Ctrl+C in a terminal reaches it too
            _end(process)
        return process
    return None


def _send(message: object, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def _end(process: subprocess.Popen[bytes]) -> None:
    process.kill()
    with suppress(OSError), process:
        pass
