import bz2
import gzip
import io
import pickle
import struct

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import rdata
import xlwt

from lc_core.base.errors import InputError
from lc_core.survey import limits, read_survey
from tests.survey import files

ROWS = [["a", "b", "c"], *[[n % 5, n % 7, n % 3] for n in range(300)]]
FRAME = pd.DataFrame(ROWS[1:], columns=ROWS[0], dtype=float)
CSV = files.csv_bytes(ROWS)
OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"
WHOLE_FILES = {
    "xlsx": lambda: files.workbook({"s": ROWS}),
    "xls": lambda: files.workbook({"s": ROWS}, "xls"),
    "sav": lambda: files.written(lambda path: pyreadstat.write_sav(FRAME, path)),
    "zsav": lambda: files.written(lambda path: pyreadstat.write_sav(FRAME, path, compress=True)),
    "dta": lambda: files.written(lambda path: pyreadstat.write_dta(FRAME, path)),
    "rds": lambda: files.written(lambda path: rdata.write_rds(path, FRAME, compression=None)),
    "gz": lambda: gzip.compress(CSV),
}


def refusal(content, name=None):
    with pytest.raises(InputError) as refused:
        read_survey(content, name=name)
    return str(refused.value)


def with_password_flag(content):
    flags = content.index(b"PK\x01\x02") + 8
    return content[:flags] + b"\x01" + content[flags + 1 :]


CAUSES = [
    (b" \n", "empty"),
    (b"a,b\n", "no respondents"),
    (b"%PDF-1.7\n", "PDF"),
    (b"\x89PNG\r\n", "picture"),
    (b"<!DOCTYPE html><p>Please log in", "web page"),
    (b'{"SurveyEntry": {}}', "JSON"),
    (pickle.dumps(ROWS), "pickle"),
    (np.random.default_rng(0).bytes(5000), "no known kind"),
    (files.zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "text document"),
    (files.zipped({"photo.jpg": ""}), "no data file"),
    (with_password_flag(files.zipped({"s.csv": CSV})), "password"),
    (OLE + "EncryptedPackage".encode("utf-16-le"), "password"),
    (b"\x1c\0\0\0\0\0\0\0ENCRYPTEDSAV", "password"),
    (files.zipped({"mimetype": "spreadsheet", "META-INF/manifest.xml": "<encryption-data/>"}), "password"),
    (CSV + b"1,2", "cut off"),
    (CSV + b'1,2,"open\r\n1,2,3\r\n', "row 302 is never closed"),
    (CSV + b"1,two\r\nlines,3\r\n1,2,3\r\n", "Rows 302 and 303 look like one"),
    (CSV + b"1,2,5,3\r\n", "Row 302 has 4 cells"),
    (b"id,score\n1,3,25\n2,4,5\n", "Row 2 has 3 cells"),
    (files.jasp_archive("CREATE VIEW Columns AS SELECT 1 AS colIdx"), "damaged"),
]


@pytest.mark.parametrize(("content", "cause"), CAUSES, ids=[cause for _, cause in CAUSES])
def test_the_message_names_the_cause(content, cause):
    assert cause in refusal(content)


def test_a_missing_file(tmp_path):
    assert "cannot be opened" in refusal(tmp_path / "absent.csv")


def test_a_name_that_promises_another_format():
    assert "name says SPSS" in refusal(b"nothing of the kind", "wave1.sav")


@pytest.mark.parametrize("kind", WHOLE_FILES)
def test_truncated_files_are_never_read_in_part(kind):
    content = WHOLE_FILES[kind]()
    for share in (0.1, 0.5, 0.9):
        assert "damaged" in refusal(content[: int(share * len(content))], f"s.{kind}")


def test_limits_of_text_files():
    assert len(read_survey(b"a,b\n" + b"1,2\n" * limits.MAX_ROWS).data) == limits.MAX_ROWS
    assert "500,000" in refusal(b"a,b\n" + b"1,2\n" * (limits.MAX_ROWS + 1))
    assert "10,000" in refusal(b"a," * limits.MAX_COLUMNS + b"a\n1")
    assert "100 MB" in refusal(bytes(limits.MAX_FILE_BYTES + 1))


@pytest.mark.parametrize("pack", [gzip.compress, lambda content: files.zipped({"s.csv": content})])
def test_the_unpacked_size_is_limited(pack, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 10_000)
    assert "Unpacked" in refusal(pack(bytes(10_001)))


@pytest.mark.parametrize("corner", [b"XFD1048576", b"ALL400000"])
def test_a_stray_cell_far_out_in_an_excel_sheet(corner):
    content = files.workbook({"s": [["a", "b"], [1, 2]]})
    stray = files.with_member(
        content, "xl/worksheets/sheet1.xml", lambda xml: xml.replace(b'r="B2"', b'r="%s"' % corner)
    )
    assert "stray cell" in refusal(stray)


def test_a_stray_cell_far_out_in_an_old_excel_sheet():
    book, file = xlwt.Workbook(), io.BytesIO()
    book.add_sheet("s").write(65_535, 255, 1)
    book.save(file)
    assert "stray cell" in refusal(file.getvalue())


def test_repeat_counts_in_an_opendocument_sheet():
    def repeat(xml):
        return xml.replace(b"<table:table-row", b'<table:table-row table:number-rows-repeated="900000"')

    assert "500,000" in refusal(files.with_member(files.workbook({"s": ROWS[:2]}, "ods"), "content.xml", repeat))


def test_headers_that_claim_too_many_rows():
    stata = WHOLE_FILES["dta"]()
    count = stata.index(b"<N>") + 3
    assert "500,000" in refusal(stata[:count] + struct.pack("<i", 2 * 10**9) + stata[count + 4 :])
    assert "500,000" in refusal(files.column_archive([{"name": "a"}], [[1]], rows=10**12))


def test_a_file_that_grows_beyond_reason_is_refused_early(monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10_000)
    assert "500 times" in refusal(bz2.compress(bytes(1_000_000)))
