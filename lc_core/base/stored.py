"""Small versioned JSON files: studies and saved analyses."""

import json
from collections.abc import Callable
from dataclasses import field, fields, is_dataclass
from typing import Any

lazy from pydantic import TypeAdapter, ValidationError

from lc_core.base.errors import InputError

MAX_STORED_BYTES = 5_000_000


def added_in[Content](version: int, default: Content) -> Content:
    """A field that is written only if it is in use. Content that has no use for it keeps its version and its exact
    text, by which a progress file recognises its study."""
    return field(default=default, metadata={"version": version})


def dump_stored(content: Any, kind: str, version: int) -> str:
    """`version` is the lowest; fields from `added_in` raise it."""
    versions = [version]

    def plain(value: Any) -> Any:
        if is_dataclass(value):
            written = [each for each in fields(value) if not each.metadata or getattr(value, each.name) != each.default]
            versions.extend(each.metadata["version"] for each in written if each.metadata)
            return {each.name: plain(getattr(value, each.name)) for each in written}
        if isinstance(value, dict):
            return {key: plain(each) for key, each in value.items()}
        return list(map(plain, value)) if isinstance(value, tuple | list) else value

    body = plain(content)
    document = {"format": f"latent-causation {kind}", "version": max(versions), kind: body}
    return json.dumps(document, indent=2, ensure_ascii=False, default=lambda number: number.item()) + "\n"


def load_stored[Content](
    text: str | bytes,
    content_type: type[Content],
    kind: str,
    version: int,
    migrate: Callable[[Content, int], Content] = lambda content, version: content,
) -> Content:
    """Reads every version up to `version`. `migrate` is for what the defaults of added fields cannot describe."""
    wrong_kind = InputError(f"This is not a Latent Causation {kind} file. Choose the JSON file that was downloaded.")
    if len(text) > MAX_STORED_BYTES:
        raise wrong_kind
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise InputError(f"The {kind} file is not valid JSON: {error.msg} on line {error.lineno}.") from None
    except ValueError, RecursionError:
        raise wrong_kind from None
    if not isinstance(document, dict) or document.get("format") != f"latent-causation {kind}":
        raise wrong_kind
    if document.get("version") not in range(1, version + 1):
        raise InputError(
            f"This {kind} file has format version {document.get('version')}; this release reads up to {version}. "
            "Update Latent Causation to open it."
        )
    try:
        content = TypeAdapter(content_type).validate_python(document.get(kind), extra="forbid")
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"])) or kind
        problem = first.get("ctx", {}).get("error", f"{first['msg']}.")
        raise InputError(f"The {kind} file has a problem at “{place}”: {problem}") from None
    return migrate(content, document["version"])
