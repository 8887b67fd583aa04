from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import rdata

from lc_core.base import InputError
from lc_core.survey import ReadOptions, read_survey
from tests.survey import files
from tests.survey.files import notes, values

WORKSPACES = Path(__file__).parent / "r"


def text(*words, attributes=""):
    strings = " ".join(f"262153 {len(word)} {word}" for word in words)
    return f"{528 if attributes else 16} {len(words)} {strings} {attributes}".strip()


def attributes(**named):
    return " ".join(f"1026 1 262153 {len(name)} {name} {value}" for name, value in named.items()) + " 254"


def ordered(codes, *levels):
    kind = {"class": text("ordered", "factor")}
    return f"781 {len(codes)} {' '.join(map(str, codes))} " + attributes(levels=text(*levels), **kind)


def rds(**columns):
    """As saveRDS(ascii = TRUE) writes a data frame."""
    about = attributes(names=text(*columns), **{"class": text("data.frame")})
    return f"A 2 262658 131840 787 {len(columns)} {' '.join(columns.values())} {about} ".replace(" ", "\n").encode()


def test_a_choice_of_object():
    mood = pd.Categorical(["Often", None, "Never"])
    frame = pd.DataFrame({"n": pd.array([1, None, 3], dtype="Int32"), "mood": mood})
    content = files.written(lambda path: rdata.write_rda(path, {"k": np.arange(3), "one": frame, "two": frame[["n"]]}))
    survey = read_survey(content)
    assert (values(survey, "n"), values(survey, "mood")) == ([1, None, 3], [4, None, 1])
    assert survey.layout.sheets == ["one", "two"]
    assert list(read_survey(content, options=ReadOptions(sheet="two")).data) == ["n"]


def test_labels_and_ordered_factors():
    labelled = "526 3 1 2 4 " + attributes(
        label=text("Calm?"), na_values="14 1 4", labels="526 1 1 " + attributes(names=text("low"))
    )
    survey = read_survey(rds(a=labelled, b=ordered([3, 1, 3], "nie", "selten", "oft")))
    assert (values(survey, "a"), values(survey, "b")) == ([1, 2, None], [3, 1, 3])
    assert (survey.labels, survey.value_labels["a"]) == ({"a": "Calm?"}, {1: "low"})


def test_labels_and_missing_values_of_text():
    about = attributes(na_values=text("4"), labels=text("1", attributes=attributes(names=text("low"))))
    survey = read_survey(rds(a=text("1", "4", "3", attributes=about)))
    assert (values(survey, "a"), survey.value_labels) == ([1, None, 3], {"a": {1: "low"}})


def test_an_order_that_differs_from_that_of_the_words_is_asked_about():
    levels = ["Never", "Sometimes", "Occasionally", "Often", "Always"]
    (question,) = read_survey(rds(a=ordered([1, 2, 3, 4, 5], *levels))).open_questions(["a"])
    assert question.about.codes == dict(zip(levels, range(1, 6), strict=True))
    assert values(read_survey(rds(a=ordered([1, 2, 3, 4, 5], *sorted(levels)))), "a") == [5, 1, 2, 4, 3]


def test_columns_of_unequal_length():
    with pytest.raises(InputError, match="damaged"):
        read_survey(rds(a="14 2 1 2", b="14 1 1"))


@pytest.mark.parametrize("name", ["xdr.RData", "ascii.RData", "native.rds"])
def test_a_data_frame_beside_anything_else(name):
    survey = read_survey(WORKSPACES / name)
    assert {name: values(survey, name) for name in survey.data} == {
        "n": [1, 2, 3],
        "x": [0.5, None, -2],
        "sorted": [1, 2, 4],
        "digits": [3, 4, 5],
        "group": [2, 1, 2],
        "town": ["Zürich", None, 'a "b"?\\'],
        "day": ["2024-02-29", None, "1969-12-31"],
        "ticked": [1, 0, None],
        "big": [7, None, 9],
    }
    assert "Skipped nested" in notes(survey)
