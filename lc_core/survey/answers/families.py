"""Tell from names and question texts which columns are items of one scale."""

import re
from collections import Counter
from dataclasses import replace

from lc_core.survey.columns import Column

_REVERSED = re.compile(r"(?<=\d)[_. ]?(r|rev|reversed?|rc|i)$", re.IGNORECASE)
_ITEM_IN_BRACKETS = re.compile(r"(.+?)\s*\[.+\]")
_LONGEST_CODE_NAME, _LONGEST_QUESTION = 40, 2000


def find_families(columns: list[Column]) -> dict[str, str]:
    """Map each column that has relatives to a key that it shares with them. All waves of an item are relatives."""
    stems = {column.wave.stem.casefold(): replace(column, name=column.wave.stem) for column in columns if column.wave}
    of_stems = {name.casefold(): key for name, key in _families_by_name(list(stems.values())).items()}
    # Items whose names say nothing more, such as adjectives, have at least been asked again together.
    repeated = {
        column.name: f"waves of {of_stems.get(column.wave.stem.casefold(), '')}" for column in columns if column.wave
    }
    return _families_by_name([column for column in columns if not column.wave]) | repeated


def _families_by_name(columns: list[Column]) -> dict[str, str]:
    patterns = [_numbered_patterns(column.name) for column in columns]
    beside = [{*before, *after} for before, after in zip([[], *patterns], [*patterns[1:], []], strict=False)]
    clues = [
        # Q1_2 belongs with its neighbour Q1_3, and PHQ1_pre with PHQ2_pre.
        [next((one for one in own if one in near), None) for own, near in zip(patterns, beside, strict=False)],
        [_shared_question(column) for column in columns],
        [own[0] if own else None for own in patterns],
        [_name_prefix(column.name) for column in columns],
    ]
    families: dict[str, str] = {}
    for keys in clues:
        free = {c.name: key for c, key in zip(columns, keys, strict=True) if key and c.name not in families}
        sizes = Counter(free.values()) + Counter(families.values())
        families |= {name: key for name, key in free.items() if sizes[key] > 1}
    return families


def own_part(question: str) -> str:
    """What tells an item from the others of its block, which share the start of their question."""
    parts = re.fullmatch(r".{20,}(?: - (.+)| \[(.+)\])", question[:_LONGEST_QUESTION], re.DOTALL)
    return parts[1] or parts[2] if parts else question


def _numbered_patterns(name: str) -> list[str]:
    """The name with one number blanked, the last number first, and then with all of them blanked."""
    if len(name) > _LONGEST_CODE_NAME:
        return []
    name = _REVERSED.sub("", name).casefold()
    patterns = [f"{name[: m.start()]}#{name[m.end() :]}" for m in re.finditer(r"\d+", name)][::-1]
    # Running numbers before the stem, as in c82cop1, c83cop2.
    if re.fullmatch(r"[a-z]\d+[a-z]{2,}\d+", name):
        patterns.append(re.sub(r"\d+", "#", name))
    return patterns


def _shared_question(column: Column) -> str | None:
    if match := _ITEM_IN_BRACKETS.fullmatch(column.name):
        return match[1]
    question, dash, _ = (column.label or column.name).rpartition(" - ")
    return question if dash else None


def _name_prefix(name: str) -> str | None:
    prefix, underscore, _ = name.rpartition("_")
    return f"{prefix}_" if underscore and prefix and " " not in name else None
