"""Small versioned JSON files: studies and saved analyses."""

import json
from dataclasses import asdict
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from lc_core.base.errors import InputError

Content = TypeVar("Content")
MAX_STORED_BYTES = 5_000_000


def dump_stored(content: Any, kind: str, version: int) -> str:
    document = {"format": f"latent-causation {kind}", "version": version, kind: asdict(content)}
    return json.dumps(document, indent=2, ensure_ascii=False, default=lambda number: number.item()) + "\n"


def load_stored(text: str | bytes, content_type: type[Content], kind: str, version: int) -> Content:
    """Reads every version up to `version`: later ones only add fields, whose defaults describe the earlier ones."""
    wrong_kind = InputError(f"This is not a Latent Causation {kind} file. Choose the JSON file that was downloaded.")
    if len(text) > MAX_STORED_BYTES:
        raise wrong_kind
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"The {kind} file is not valid JSON: {error.msg} on line {error.lineno}.") from None
    except (ValueError, RecursionError):
        raise wrong_kind from None
    if not isinstance(document, dict) or document.get("format") != f"latent-causation {kind}":
        raise wrong_kind
    if document.get("version") not in range(1, version + 1):
        raise InputError(
            f"This {kind} file has format version {document.get('version')}; this release reads up to {version}. "
            "Update Latent Causation to open it."
        )
    try:
        return TypeAdapter(content_type).validate_python(document.get(kind), extra="forbid")
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or kind
        problem = first.get("ctx", {}).get("error", f"{first['msg']}.")
        raise InputError(f"The {kind} file has a problem at “{place}”: {problem}") from None
