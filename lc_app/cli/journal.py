"""A file with a line for each finished data set, from which an interrupted study resumes.

Each header line gives the version of the lines below it. Those of version 1 hold verdicts by an earlier rule.
"""

import hashlib
import json
from pathlib import Path

from lc_core import InputError
from lc_core.simulation import OUTCOMES, Tally

FORMAT_VERSION = 2


class Journal:
    def __init__(self, path: Path, tally: Tally) -> None:
        """Add what the file already holds to the tally, or start the file."""
        self.path, study = path, tally.study
        fingerprint = hashlib.sha256(study.to_json().encode()).hexdigest()
        versions = {_header(version, fingerprint).encode(): version for version in range(1, FORMAT_VERSION + 1)}
        content = path.read_bytes() if path.exists() else b""
        # An interruption can leave half a line at the end.
        *lines, unfinished = content.split(b"\n")
        if lines and lines[0].strip() not in versions:
            raise InputError(f"“{path}” belongs to another study. Choose another --out, or delete it to start again.")
        version, verdicts = 0, len(study.verdicts) * len(study.alphas)
        for number, line in enumerate(lines, 1):
            if line.strip() in versions:
                version = versions[line.strip()]
                continue
            try:
                cell, replication, names = json.loads(line)
                task = range(len(study.cells)).index(cell), range(study.replications).index(replication)
                outcomes = [
                    OUTCOMES.index(name) for name, _ in zip(names, study.methods * len(study.alphas), strict=True)
                ]
            except (ValueError, TypeError):
                raise InputError(f"Line {number} of “{path}” is damaged. Delete that line to resume.") from None
            if version == 1 and verdicts:
                tally.partly_done[task] = outcomes[:-verdicts]
            else:
                tally.add(*task, outcomes)
        with path.open("ab") as file:
            file.truncate(len(content) - len(unfinished))
        if version != FORMAT_VERSION:
            self._append(_header(FORMAT_VERSION, fingerprint))

    def record(self, cell: int, replication: int, outcomes: list[int]) -> None:
        self._append(json.dumps([cell, replication, [OUTCOMES[index] for index in outcomes]]))

    def _append(self, line: str) -> None:
        with self.path.open("ab") as file:
            file.write(f"{line}\n".encode())


def _header(version: int, study: str) -> str:
    return json.dumps({"format": "latent-causation progress", "version": version, "study": study})
