"""R's serialisation, as src/main/serialize.c writes it. Vectors and lists are kept; code is read past and never run."""

import codecs
import io
from dataclasses import dataclass, field
from typing import Any

import numpy as np

_SYMBOL, _ENVIRONMENT, _STRING, _BYTECODE, _POINTER, _WEAK_REFERENCE, _S4 = 1, 4, 9, 21, 22, 23, 25
_REAL, _COMPLEX, _CHARACTER, _RAW, _ALTREP, _REFERENCE = 14, 15, 16, 24, 238, 255
_CODE_WITH_ATTRIBUTES, _CODE_REPEATED, _CODE_TO_REPEAT = (239, 240), 243, 244
_PAIRS, _BUILT_IN, _INTEGERS, _LISTS = (2, 3, 5, 6, 17), (7, 8), (10, 13), (19, 20)
_CONSTANTS, _NAMED_ENVIRONMENTS = (241, 242, 250, 251, 252, 253, 254), (247, 248, 249)
_HAS_ATTRIBUTES, _HAS_TAG, _IS_LATIN_1, _IS_UTF_8 = 2**9, 2**10, 2**14, 2**15
_NA = -(2**31)


@dataclass
class RObject:
    #: Numbers as an array or a range, text as a tuple, a list as a list; None for anything else.
    value: Any = None
    attributes: dict[str, RObject] = field(default_factory=dict)


def parse(content: bytes) -> dict[str, RObject]:
    """The objects of a workspace by name, or the one of an RDS file as "data"."""
    stream = io.BytesIO(content)
    is_workspace = content.startswith(b"RD") and stream.readline()
    parser = _Parser(stream)
    return _named(parser.item()) if is_workspace else {"data": parser.item()}


def _named(pairs: RObject) -> dict[str, RObject]:
    return dict(zip(pairs.attributes["names"].value, pairs.value, strict=True)) if pairs.value else {}


class _Parser:
    def __init__(self, stream: io.BytesIO) -> None:
        self.stream, self.form, self.encoding = stream, stream.readline().strip(), "utf-8"
        self.seen: list[RObject] = []
        if self.numbers("i4", 3)[0] == 3:
            native = self.bytes(self.integer()).decode()
            self.encoding = native if native.startswith(("CP", "ISO")) else "utf-8"

    def bytes(self, count: int) -> bytes:
        if self.form == b"A":
            return codecs.escape_decode(self.stream.readline().strip().replace(rb"\?", b"?"))[0]
        if len(found := self.stream.read(count)) != count:
            raise EOFError
        return found

    def integer(self) -> int:
        if self.form == b"A":
            return int(self.stream.readline())
        return int.from_bytes(self.bytes(4), "big" if self.form == b"X" else "little", signed=True)

    def numbers(self, kind: str, count: int) -> np.ndarray:
        if self.form == b"A":
            texts = (self.stream.readline().decode().replace("NA", "nan") for _ in range(count))
            return np.array([float.fromhex(text) if "x" in text else float(text) for text in texts])
        values = np.frombuffer(self.bytes(count * int(kind[1])), (">" if self.form == b"X" else "<") + kind)
        return np.where(values == _NA, np.nan, values) if kind == "i4" else values.astype(float)

    def text(self, flags: int) -> str:
        encoding = "utf-8" if flags & _IS_UTF_8 else "latin_1" if flags & _IS_LATIN_1 else self.encoding
        return "" if (count := self.integer()) < 0 else self.bytes(count).decode(encoding, "replace")

    def items(self, count: int) -> list[RObject]:
        return [self.item() for _ in range(count)]

    def item(self, flags: int | None = None) -> RObject:
        flags = self.integer() if flags is None else flags
        kind, found = flags & 255, RObject()
        if kind == _REFERENCE:
            return self.seen[(flags >> 8 or self.integer()) - 1]
        if kind in _PAIRS:
            return self.pairs(flags)
        if kind in (_SYMBOL, _ENVIRONMENT, _POINTER, _WEAK_REFERENCE, *_NAMED_ENVIRONMENTS):
            self.seen.append(found)
        found.value = self.value(kind)
        if flags & _HAS_ATTRIBUTES or kind == _ALTREP:
            found.attributes = _named(self.item())
        return found

    def value(self, kind: int) -> Any:
        if kind in (*_INTEGERS, _REAL):
            return self.numbers("f8" if kind == _REAL else "i4", self.integer())
        if kind == _CHARACTER:
            return tuple(self.text(self.integer()) for _ in range(self.integer()))
        if kind == _SYMBOL:
            return self.text(self.integer())
        if kind in _LISTS:
            return self.items(self.integer())
        if kind == _ALTREP:
            return _compact(*self.items(2))
        if kind in (_ENVIRONMENT, *_NAMED_ENVIRONMENTS):
            self.integer()
            self.items(4 if kind == _ENVIRONMENT else self.integer())
        elif kind == _POINTER:
            self.items(2)
        elif kind == _COMPLEX:
            self.numbers("f8", 2 * self.integer())
        elif kind == _RAW and self.form == b"A":
            for _ in range(self.integer()):
                int(self.stream.readline(), 16)
        elif kind in (_RAW, _STRING, *_BUILT_IN):
            self.text(0)
        elif kind == _BYTECODE:
            self.integer()
            self.skip_bytecode()
        elif kind not in (_WEAK_REFERENCE, _S4, *_CONSTANTS):
            raise ValueError(f"R has no type {kind}.")
        return None

    def pairs(self, flags: int) -> RObject:
        """A linked list, as a list with names."""
        names, values = [], []
        while flags & 255 in _PAIRS:
            if flags & _HAS_ATTRIBUTES:
                self.item()
            names.append(self.item().value if flags & _HAS_TAG else "")
            values.append(self.item())
            flags = self.integer()
        self.item(flags)
        return RObject(values, {"names": RObject(tuple(names))})

    def skip_bytecode(self) -> None:
        self.item()
        for _ in range(self.integer()):
            if (kind := self.integer()) == _BYTECODE:
                self.skip_bytecode()
            else:
                self.skip_constant(kind)

    def skip_constant(self, kind: int) -> None:
        if kind == _CODE_TO_REPEAT:
            _, kind = self.integer(), self.integer()
        if kind == _CODE_REPEATED:
            self.integer()
        elif kind in (2, 6, *_CODE_WITH_ATTRIBUTES):
            self.items(2 if kind in _CODE_WITH_ATTRIBUTES else 1)
            self.skip_constant(self.integer())
            self.skip_constant(self.integer())
        else:
            self.item()


def _compact(info: RObject, state: RObject) -> Any:
    """R stores 1:n as three numbers, as.character(x) as x, and a sorted vector inside a wrapper."""
    name = info.value[0].value
    if name.startswith("compact_"):
        count, start, step = map(int, state.value)
        return range(start, start + count * step, step)
    return state.value[0].value if name.startswith(("wrap_", "deferred_string")) else None
