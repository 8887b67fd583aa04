"""Write outputs so that a failure leaves the earlier file whole, and only our own are ever replaced."""

import hashlib
import io
import os
import secrets
import zipfile
from collections.abc import Callable
from pathlib import Path

from lc_core import InputError

_ZIP_SEAL = b"Written by Latent Causation"  # as the archive's comment, which Word drops when it saves
_HTML_SEAL = b"\n<!-- Written by Latent Causation: "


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


def sealed(report: bytes) -> bytes:
    """An HTML or Word report, marked so that `is_sealed` knows it again until it is edited."""
    if not report.startswith(b"PK"):
        return report + _HTML_SEAL + hashlib.sha256(report).hexdigest().encode() + b" -->\n"
    content = io.BytesIO(report)
    with zipfile.ZipFile(content, "a") as archive:
        archive.comment = _ZIP_SEAL
    return content.getvalue()


def is_sealed(content: bytes) -> bool:
    if content.startswith(b"PK"):
        return content.endswith(_ZIP_SEAL)
    return content == sealed(content.rpartition(_HTML_SEAL)[0])
