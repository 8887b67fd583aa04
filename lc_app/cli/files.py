"""Write outputs so that a failure leaves the earlier file whole, and only our own are ever replaced."""

import hashlib
import os
import secrets
from collections.abc import Callable
from pathlib import Path

from lc_core import InputError

_MARK = b"Written by Latent Causation"
# The end that a seal replaces, and what stands before and after its hash.
_HTML_SEAL = b"", b"\n<!-- " + _MARK + b": ", b" -->\n"
_JSON_SEAL = b"\n}\n", b',\n  "' + _MARK + b'": "', b'"\n}\n'
_ZIP_SEAL = b"\0\0", (len(_MARK) + 64).to_bytes(2, "little") + _MARK, b""  # an archive ends in its comment
_SEALS = frozendict({b"{": _JSON_SEAL, b"P": _ZIP_SEAL})  # by the first byte


def write_whole(path: Path, content: bytes) -> None:
    """Beside it first. A link is followed, and the file keeps its permissions."""
    path = path.resolve()
    draft = path.with_name(f".{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as file:
            if path.exists():
                draft.chmod(path.stat().st_mode)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)


def check_replaceable(path: Path, is_ours: Callable[[bytes], bool], *, force: bool) -> None:
    if path.exists() and not path.is_file():
        raise InputError(f"“{path}” is not an ordinary file. Give the name of a file to write.")
    if not path.parent.is_dir():
        raise InputError(f"There is no folder “{path.parent}” to write “{path.name}” into.")
    if path.exists() and not force and not is_ours(path.read_bytes()):
        raise InputError(
            f"“{path}” exists, and is not as this program wrote it. Choose another name, or add --force to replace it."
        )


def sealed(content: bytes) -> bytes:
    """A report or a saved analysis with a hash of itself, by which `is_sealed` knows it again until it is edited."""
    usual_end, before, after = _SEALS.get(content[:1], _HTML_SEAL)
    return content.removesuffix(usual_end) + before + hashlib.sha256(content).hexdigest().encode() + after


def is_sealed(content: bytes) -> bool:
    usual_end, before, _ = _SEALS.get(content[:1], _HTML_SEAL)
    return content == sealed(content.rpartition(before)[0] + usual_end)
