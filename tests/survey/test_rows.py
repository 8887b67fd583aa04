import pytest

from lc_core.base.errors import InputError
from lc_core.survey import RowFilter, read_survey

QUALTRICS = b"""ResponseId,Status,Finished,PROLIFIC_PID,arm,consent
R_1,Survey Preview,True,,a,Yes
R_2,IP Address,True,p1,a,Yes
R_3,IP Address,False,p2,b,No
R_4,IP Address,True,p1,b,Yes
"""


def selected(content, **wanted):
    rows, notes = read_survey(content).select_rows(RowFilter(**wanted))
    return rows.index.tolist(), " ".join(notes)


def test_previews_go_and_the_rest_is_pointed_out():
    rows, notes = selected(QUALTRICS)
    assert rows == [1, 2, 3]
    for said in ("Left out 1 preview", "include 1 unfinished", "1 row with the same PROLIFIC_PID"):
        assert said in notes


@pytest.mark.parametrize(
    ("wanted", "rows"),
    [
        ({"keep_previews": True}, [0, 1, 2, 3]),
        ({"drop_unfinished": True}, [1, 3]),
        ({"drop_repeats": True}, [1, 2]),
        ({"column": "arm", "values": ("b",), "drop_repeats": True}, [2, 3]),
        ({"column": "consent", "values": ("yes",)}, [1, 3]),
        ({"column": "consent", "values": (0,)}, [2]),
        ({"column": "consent", "values": ("0",)}, [2]),
    ],
)
def test_filters(wanted, rows):
    assert selected(QUALTRICS, **wanted)[0] == rows


def test_previews_stay_if_there_is_nothing_else():
    rows, notes = selected(QUALTRICS.replace(b"IP Address", b"Survey Test"))
    assert len(rows) == 4
    assert "nothing else" in notes


def test_a_numeric_status_means_preview_in_qualtrics_only():
    assert selected(b"ResponseID,Finished,Status\nR_1,1,1\nR_2,1,0\n")[0] == [1]
    assert selected(b"id,status\n1,1\n2,0\n")[0] == [0, 1]


def test_redcap_events_repeat_people_until_one_is_chosen():
    content = b"code,redcap_event_name,q\n7,pre,1\n7,post,2\n8,pre,3\n8,post,4\n"
    assert "2 rows with the same code" in selected(content)[1]
    assert "same code" not in selected(content, column="redcap_event_name", values=("pre",))[1]


def test_limesurvey_rows_without_a_submit_date_are_unfinished():
    assert selected(b"id,submitdate,q\n1,2024-01-05,3\n2,,4\n", drop_unfinished=True)[0] == [0]


@pytest.mark.parametrize(("column", "cause"), [("arm", "No row has"), ("wave", "no such column")])
def test_a_filter_that_cannot_match_is_refused(column, cause):
    with pytest.raises(InputError, match=cause):
        selected(QUALTRICS, column=column, values=("z",))
