import pytest

from lc_core.base.errors import InputError
from lc_core.survey import ReadOptions, read_survey
from tests.survey.files import csv_bytes, notes, values

ANSWERS = [["R_1", "2024-01-05 10:00:00", 1, 5], ["R_2", "2024-01-06 11:00:00", 2, 4]]
ANSWERS += [["R_3", "2024-01-07 12:00:00", 3, ""]]
NAMES = ["who", "when", "calm", "tense"]
QUESTIONS = ["Response ID", "Start Date", "How do you feel?\n - Calm", "How do you feel?\n - Tense"]
IMPORT_IDS = ["_recordId", "startDate", "QID1_1", "QID1_2"]


@pytest.mark.parametrize(
    "third_row",
    [[], [[f'{{"ImportId":"{one}"}}' for one in IMPORT_IDS]], [[f"{{'ImportId': '{one}'}}" for one in IMPORT_IDS]]],
)
@pytest.mark.parametrize(("encoding", "separator"), [("utf-8-sig", ","), ("utf-16", "\t")])
def test_qualtrics_with_renamed_columns(third_row, encoding, separator):
    survey = read_survey(csv_bytes([NAMES, QUESTIONS, *third_row, *ANSWERS], encoding, delimiter=separator))
    assert list(survey.data) == NAMES
    assert values(survey, "tense") == [5, 4, None]
    assert survey.labels["calm"] == "How do you feel? - Calm"
    assert survey.metadata == ["who", "when"]
    assert survey.scales == {"calm…tense": ["calm", "tense"]}


def test_surveymonkey_names_items_in_the_second_row():
    rows = [["Respondent ID", "Age?", "How often?", "", "", "", "", "", ""], ["", "Response", *"ABCDEFG"]]
    survey = read_survey(csv_bytes([*rows, [11, 30, *["Never"] * 7], [12, 41, *["Often"] * 7]]))
    assert list(survey.data) == ["Respondent ID", "Age?", *"ABCDEFG"]
    assert survey.labels["C"] == "How often? - C"
    assert values(survey, "G") == [1, 4]


def test_surveymonkey_with_matrix_questions_only():
    rows = [["ID", "Mood", "", ""], ["", "Calm", "Tense", "Sad"], [1, 2, 3, 4], [2, 3, 4, 5]]
    assert list(read_survey(csv_bytes(rows)).data) == ["ID", "Calm", "Tense", "Sad"]


def test_sosci_label_row():
    text = (
        "CASE\tAB01_01\tAB01_02\tTIME001\tFINISHED\n"
        "Interview-Nummer\tStimmung: ruhig\tStimmung: müde\tVerweildauer Seite 1\tAbgeschlossen?\n"
        "101\t1\t-9\t12\t1\n102\t4\t2\t31\t1\n103\t5\t3\t8\t0\n"
    )
    survey = read_survey(text.encode("utf-16"))
    assert survey.labels["AB01_02"] == "Stimmung: müde"
    assert values(survey, "AB01_02") == [None, 2, 3]
    assert survey.items == ["AB01_01", "AB01_02"]


def test_whole_questions_as_names():
    names = ["Timestamp", "How often, lately? [I sleep badly]", "How often, lately? [I worry]"]
    rows = [["2024/01/05 1:02:03 PM", "Always", "Never"], ["2024/01/06 9:02:03 AM", "Rarely", "Often"]]
    survey = read_survey(csv_bytes([names, *rows]))
    assert list(survey.scales.values()) == [names[1:]]
    assert values(survey, names[1]) == [5, 2]


def test_a_first_respondent_with_rare_answers_is_no_header():
    rows = [["a", "b", "c"], ["nie", "nie", "nie"], *[["oft", "immer", "selten"]] * 9]
    assert len(read_survey(csv_bytes(rows)).data) == 10


def test_titles_gaps_repeats_and_totals():
    text = (
        "Wave 2, cleaned\nExported;2024-01-05\n\n;a;a;;b\n; 1 ;2,5;7;3\n;;;;\n;a;a;;b\n;4;.;8;#NULL!\n;Mean;2,5;7,5;3\n"
    )
    survey = read_survey(text.encode())
    assert list(survey.data) == ["a", "a (2)", "Column 3", "b"]
    assert [values(survey, name) for name in survey.data] == [[1, 4], [2.5, None], [7, 8], [3, None]]
    for done in ("3 rows above", "1 empty row", "header is repeated", "“Mean”", "1 empty column", "#NULL!"):
        assert done in notes(survey)


@pytest.mark.parametrize(
    "text",
    [
        "sep=|\na|b\n1|2\n3|4\n",
        "a   b\n 1  2\n3 4\n",
        '"a" "b"\n"r1" 1 2\n"r2" 3 4\n',
        'a, "b"\r1, "2"\r3, "4"',
        "a,b,\n1,2,\n3,4,\n",
        "a,b\n1,2,\n3,4,\n",
        "| a | b |\n|---|---|\n| 1 | 2 |\n| 3 | 4 |\n",
        'a,b\n="1",２\n3,4\n',
    ],
)
def test_other_ways_to_separate_cells(text):
    survey = read_survey(text.encode())
    assert (values(survey, "a"), values(survey, "b")) == ([1, 3], [2, 4])


@pytest.mark.parametrize(
    ("encoding", "name"),
    [("cp1252", "Größe der Wohnfläche"), ("cp1252", "Âge de l’élève"), ("utf-16", "Größe"), ("utf-8", "年齢")],
)
def test_encodings(encoding, name):
    assert list(read_survey(csv_bytes([["id", name], *[[n, n % 5] for n in range(40)]], encoding)).data)[1] == name


@pytest.mark.parametrize(
    ("encoding", "name"), [("cp1251", "Возраст"), ("cp932", "私は幸せです"), ("utf-16-le", "Größe")]
)
def test_other_alphabets_can_be_chosen(encoding, name):
    content = f"id,{name}\n1,2\n".encode(encoding)
    assert list(read_survey(content, options=ReadOptions(encoding=encoding)).data) == ["id", name]


def test_no_header():
    survey = read_survey(b"3,1,2\n4,5,1\n")
    assert values(survey, "Column 1") == [3, 4]


def test_short_rows_beyond_the_first_hundreds_are_filled_and_noted():
    survey = read_survey(csv_bytes([["a", "b", "c"], *[[1, 2, 3]] * 300, [4, 5], [1, 2, 3]]))
    assert values(survey, "c")[-2:] == [None, 3]
    assert "row 302" in notes(survey)


def test_thousands_follow_the_columns_own_decimal_mark():
    assert values(read_survey(b"a;b\n1.250;1\n980,5;2\n"), "a") == [1250, 980.5]
    content = b"a;b\n1.250;0,5\n980;1,25\n"
    assert "“1.250”" in read_survey(content).open_questions(["a"])[0]
    assert values(read_survey(content, options=ReadOptions(decimal=",")), "a") == [1250, 980]
    assert values(read_survey(b'a,b\n"1,250",0.5\n980,1.25\n'), "a") == [1250, 980]


def test_a_comma_that_could_be_either_is_asked_about():
    content = b"a\tb\n1,250\t1\n2,500\t2\n"
    assert "decimal mark" in read_survey(content).open_questions(["a"])[0]
    for mark, expected in ((".", [1250, 2500]), (",", [1.25, 2.5])):
        survey = read_survey(content, options=ReadOptions(decimal=mark))
        assert (values(survey, "a"), survey.open_questions(["a"])) == (expected, [])


def test_long_identifiers_stay_exact():
    assert values(read_survey(b"id,a\n12345678901234567891,1\n12345678901234567892,2\n"), "id")[1].endswith("92")


def test_the_user_overrules_the_layout():
    options = ReadOptions(encoding="latin-1", separator=";", header_row=2, header_rows=2)
    survey = read_survey("x;y\nå;b\n1;2\n3;4\n".encode("latin-1"), options=options)
    assert (values(survey, "å"), survey.labels) == ([3], {"å": "1", "b": "2"})
    with pytest.raises(InputError, match="no rows below"):
        read_survey(b"a,b\n1,2\n", options=ReadOptions(header_row=9))


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("PHQ_1 PHQ_2 PHQ_3 GAD1 GAD2r age", ["PHQ_1…PHQ_3", "GAD1…GAD2r"]),
        ("Q1_1 Q1_2 Q2_1 Q2_2 Q3_1 Q3_2", ["Q1_1…Q1_2", "Q2_1…Q2_2", "Q3_1…Q3_2"]),
        ("s1_t1 s2_t1 s1_t2 s2_t2", ["s1_t1…s2_t1", "s1_t2…s2_t2"]),
        ("E1 A1 E2 A2", ["E1…E2", "A1…A2"]),
    ],
)
def test_scales_are_found_by_name(names, expected):
    assert list(read_survey(csv_bytes([names.split(), [2] * len(names.split())])).scales) == expected


@pytest.mark.parametrize(
    ("encoding", "words"),
    [("cp932", "年齢 とてもそう思う ポイント表示"), ("cp1251", "Возраст Согласен Нет"), ("cp1250", "Płeć Często Źle")],
)
@pytest.mark.parametrize("rows", [40, 41])
def test_numbers_survive_an_encoding_that_is_not_detected(encoding, words, rows):
    name, *answers = words.split()
    table = [["a", name], *[[n % 5, answers[n % 2]] for n in range(rows)]]
    assert values(read_survey(csv_bytes(table, encoding)), "a") == [n % 5 for n in range(rows)]


def test_items_named_by_their_numbers():
    survey = read_survey(b"id,1,2,4,7\n11,3,4,2,1\n12,2,2,3,4\n13,1,5,5,2\n")
    assert values(survey, "7") == [1, 4, 2]


@pytest.mark.parametrize(
    ("first", "others"),
    [("Ann,Never,Often,Rarely", "Bo,Always,Always,Always"), ("2024-01-05,a,b,c,d", "2024-01-06,x,x,x,x")],
)
def test_an_unusual_first_respondent_is_no_row_of_questions(first, others):
    names = ",".join(f"q{position}" for position in range(first.count(",") + 1))
    assert len(read_survey("\n".join([names, first, *[others] * 5]).encode()).data) == 6


@pytest.mark.parametrize("text", ["a,b\nAnn,1\nBo,2\nMax,4\n", "a,b\nGood,Poor\nPoor,Good\nAverage,Good\n"])
def test_a_last_respondent_is_no_row_of_totals(text):
    assert len(read_survey(text.encode()).data) == 3


@pytest.mark.parametrize("footer", ["M,2.5,3.1\nSD,1.1,0.9", "Mean,2.5,3\nN,20,20", ",2.5,3.1\n,1.1,0.9", "Max,4,5"])
def test_totals_with_a_short_label_or_none(footer):
    rows = "".join(f"{n},{n % 4 + 1},{n % 5 + 1}\n" for n in range(20))
    assert len(read_survey(f"id,a,b\n{rows}{footer}\n".encode()).data) == 20


def test_a_stray_quotation_mark_between_tabs_swallows_no_rows():
    survey = read_survey(b'a\tb\n"great\t3\n"ok"\t4\nso "so"\t2\n')
    assert (values(survey, "a"), values(survey, "b")) == (['"great', "ok", 'so "so"'], [3, 4, 2])


def test_a_preamble_above_a_narrow_table():
    assert values(read_survey(b"Study,Sleep\nWave,2\n\nx,y,z\n1,2,3\n3,4,1\n"), "z") == [3, 1]
