"""What the first bytes of a file say about its kind."""

import re

from lc_core.base import InputError
from lc_core.survey.table.formats.archives import PASSWORD_ADVICE, open_zip

BINARY_EXTENSIONS = (
    frozendict.fromkeys([".xlsx", ".xlsm", ".xls"], "Excel")
    | frozendict.fromkeys([".sav", ".zsav"], "SPSS")
    | frozendict.fromkeys([".rds", ".rdata", ".rda"], "R")
    | {".ods": "OpenDocument", ".dta": "Stata", ".sas7bdat": "SAS", ".omv": "jamovi", ".jasp": "JASP"}
)

_OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
_SIGNATURES = frozendict(
    {
        "SPSS": rb"\$FL[23]",
        "SPSS portable": rb".{0,200}SPSS PORT FILE",
        "Stata": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
        "SAS": rb"\x00{12}\xc2\xea\x81\x60",
        "SAS transport": rb"HEADER RECORD\*{7}LIB",
        "R": rb"RD[XAB][23]\r?\n|X\n\x00\x00\x00[\x02\x03]|B\n[\x02\x03]\x00|A\r?\n[23]\r?\n\d{6}\r?\n",
    }
)
_ZIP_MEMBERS = frozendict(
    {"xl/workbook.xml": "Excel", "internal.sqlite": "JASP", "analyses.json": "JASP", "data.bin": "jamovi"}
)
_OTHER_KINDS = frozendict(
    {
        "a PDF document": rb"%PDF-",
        "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*",
        "a web page or XML document": rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table|head|body)",
        "a JSON file, such as a questionnaire definition": rb"""(\xef\xbb\xbf)?\s*(\[\s*)?\{\s*"[^"]*"\s*:""",
        "a formatted text document": rb"\{\\rtf",
        "a Python pickle, which is never opened since it can run programs": rb"\x80[\x02-\x05]",
        "a Parquet or Arrow file": rb"PAR1\x15|ARROW1\x00",
        "a database": rb"SQLite format 3",
        "a 7z or RAR archive": rb"7z\xbc\xaf|Rar!\x1a",
        "a program": rb"\x7fELF|MZ\x90",
    }
)


def format_of(content: bytes) -> str:
    if content.startswith(b"PK\x03\x04"):
        return _zip_format(content)
    if content.startswith(_OLE):
        if "EncryptedPackage".encode("utf-16-le") in content:
            raise InputError(PASSWORD_ADVICE)
        if not any(stream.encode("utf-16-le") in content for stream in ("Workbook\0", "Book\0")):
            raise _wrong_kind("a damaged Excel file or another kind of Office document")
        return "Excel"
    if content[8:17] == b"ENCRYPTED":
        raise InputError(PASSWORD_ADVICE)
    return next((name for name, start in _SIGNATURES.items() if re.match(start, content, re.DOTALL)), "text")


def _zip_format(content: bytes) -> str:
    archive = open_zip(content)
    members = set(archive.namelist())
    if format_name := next((name for member, name in _ZIP_MEMBERS.items() if member in members), None):
        return format_name
    if "mimetype" in members and b"spreadsheet" in archive.read("mimetype"):
        return "OpenDocument"
    if "xl/workbook.bin" in members:
        raise _wrong_kind("a binary Excel workbook (xlsb)")
    if members & {"[Content_Types].xml", "mimetype"}:
        raise _wrong_kind("a text document or presentation")
    return "zip"


def refuse_other_kinds(content: bytes, named_format: str | None) -> None:
    """Raise unless the content can be a table in text. A text export named .xls is one."""
    if not content or content.isspace():
        raise InputError("The file is empty. Export or download it again.")
    for kind, start in _OTHER_KINDS.items():
        if re.match(start, content[:2000]):
            raise _wrong_kind(kind)
    if named_format and not re.search(rb"[,;\t][^\x01-\x08]*\n", content[:100_000]):
        raise InputError(
            f"The file's name says {named_format}, but its content is damaged or of another kind. "
            "Download or save it again."
        )


def _wrong_kind(kind: str) -> InputError:
    return InputError(f"This looks like {kind}, not a data table. Export the answers as CSV, xlsx or SPSS sav.")
