"""A file with a line for each finished data set, from which an interrupted study resumes.

Each header line gives the version of the lines below it. Earlier versions hold verdicts by earlier rules, and
rulings only if the study asked for them.
"""

import hashlib
import io
import json
from itertools import product
from pathlib import Path

import pandas as pd

from lc_app.report.spreadsheets import to_csv
from lc_core import Direction, InputError
from lc_core.base import Settings
from lc_core.dda import replicates_for
from lc_core.simulation import OUTCOMES, Tally

FORMAT_VERSION = 4


class Journal:
    def __init__(self, path: Path, tally: Tally) -> None:
        """Add what the file already holds to the tally."""
        self.path, self.study, study = path, tally.study, tally.study
        self._entries: list[tuple[int, tuple[int, int, list[int]]]] = []  # each with its version
        fingerprint = hashlib.sha256(study.to_json().encode()).hexdigest()
        versions = {_header(version, fingerprint).encode(): version for version in range(1, FORMAT_VERSION + 1)}
        content = path.read_bytes() if path.exists() else b""
        # An interruption can leave half a line at the end.
        *lines, unfinished = content.split(b"\n")
        if lines and lines[0].strip() not in versions:
            raise InputError(f"“{path}” belongs to another study. Choose another --out, or delete it to start again.")
        version, lasting = 0, (len(study.dda_tests) + len(study.statistics)) * len(study.alphas)
        earlier_methods = [each for each in study.methods if each[0] != "ruling" or study.rulings]
        for number, line in enumerate(lines, 1):
            if line.strip() in versions:
                version = versions[line.strip()]
                continue
            try:
                cell, replication, names = json.loads(line)
                task = range(len(study.cells)).index(cell), range(study.replications).index(replication)
                methods = product(study.methods if version == FORMAT_VERSION else earlier_methods, study.alphas)
                outcomes = [_outcome(name, family) for name, ((family, _), _) in zip(names, methods, strict=True)]
            except ValueError, TypeError:
                raise InputError(f"Line {number} of “{path}” is damaged. Delete that line to resume.") from None
            self._entries.append((version, (*task, outcomes)))
            if version == 1 and study.dda_tests and replicates_for(min(study.alphas)) > replicates_for(Settings.alpha):
                continue  # its DDA tests had too few replicates to reject
            if version < FORMAT_VERSION and len(outcomes) > lasting:
                tally.partly_done[task] = outcomes[:lasting]
            else:
                tally.add(*task, outcomes)
        self._whole_bytes = len(content) - len(unfinished)
        self._missing_header = "" if version == FORMAT_VERSION else _header(FORMAT_VERSION, fingerprint)

    def start(self) -> None:
        """Make the file ready for more lines."""
        with self.path.open("ab") as file:
            file.truncate(self._whole_bytes)
        if self._missing_header:
            self._append(self._missing_header)

    def gave(self, results: bytes) -> bool:
        """Whether this is, to the byte, the table as it stood at some point."""
        try:
            table = pd.read_csv(io.BytesIO(results))
            count = int(table.drop_duplicates(["model", "value"])["data_sets"].sum())
        except ValueError, KeyError:
            return False
        # Lines of an earlier version count towards later tables only in a study without verdicts.
        for earliest in range(1, FORMAT_VERSION + 1):
            tally = Tally(self.study)
            for version, entry in self._entries:
                if version >= earliest and len(tally.done) < count:
                    tally.add(*entry)
            if to_csv(tally.table()) == results:
                return True
        return False

    def record(self, cell: int, replication: int, outcomes: list[int]) -> None:
        self._append(json.dumps([cell, replication, [OUTCOMES[index] for index in outcomes]]))

    def _append(self, line: str) -> None:
        with self.path.open("ab") as file:
            file.write(f"{line}\n".encode())


def _outcome(name: str, family: str) -> int:
    if name == Direction.CONFOUNDER and family != "dda":
        raise ValueError(name)
    return OUTCOMES.index(name)


def _header(version: int, study: str) -> str:
    return json.dumps({"format": "latent-causation progress", "version": version, "study": study})
