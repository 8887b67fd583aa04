"""A file with a line for each finished data set, from which an interrupted study resumes."""

import hashlib
import json
from pathlib import Path

from lc_core import InputError
from lc_core.simulation import OUTCOMES, Tally

FORMAT_VERSION = 1


class Journal:
    def __init__(self, path: Path, tally: Tally) -> None:
        """Add what the file already holds to the tally, or start the file."""
        self.path = path
        study = hashlib.sha256(tally.study.to_json().encode()).hexdigest()
        header = json.dumps({"format": "latent-causation progress", "version": FORMAT_VERSION, "study": study})
        content = path.read_bytes() if path.exists() else b""
        # An interruption can leave half a line at the end.
        *lines, unfinished = content.split(b"\n")
        if lines and lines[0].strip() != header.encode():
            raise InputError(f"“{path}” belongs to another study. Choose another --out, or delete it to start again.")
        for number, line in enumerate(lines[1:], 2):
            try:
                cell, replication, outcomes = json.loads(line)
                tally.add(
                    cell,
                    range(tally.study.replications).index(replication),
                    [OUTCOMES.index(each) for each in outcomes],
                )
            except (ValueError, TypeError, IndexError):
                raise InputError(f"Line {number} of “{path}” is damaged. Delete that line to resume.") from None
        with path.open("ab") as file:
            file.truncate(len(content) - len(unfinished))
        if not lines:
            self._append(header)

    def record(self, cell: int, replication: int, outcomes: list[int]) -> None:
        self._append(json.dumps([cell, replication, [OUTCOMES[index] for index in outcomes]]))

    def _append(self, line: str) -> None:
        with self.path.open("ab") as file:
            file.write(f"{line}\n".encode())
