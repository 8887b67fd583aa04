import pytest

from lc_core import read_survey
from lc_core.survey import ReadOptions
from tests.survey.files import notes, read_columns, values

FIVE = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]
SEVEN = [*FIVE[:2], "Somewhat disagree", FIVE[2], "Somewhat agree", *FIVE[3:]]
PHQ = ["Not at all", "Several days", "More than half the days", "Nearly every day"]
GERMAN = ["nie", "selten", "oft", "immer"]

FROM_ONE = [
    "|".join(FIVE),
    "|".join(SEVEN),
    "STRONGLY DISAGREE|disagree|Agree|Strongly  Agree",
    "Disagree strongly|Disagree moderately|Disagree a little|Neither agree nor disagree|Agree a little|"
    "Agree moderately|Agree strongly",
    "Strongly disagree|Somewhat disagree|Neutral|Somewhat agree|Strongly agree",
    "Strongly disagree|Disagree|Undecided|Agree|Completely agree",
    "Strongly disagree|Disagree|Slightly disagree|Slightly agree|Agree|Strongly agree",
    "Definitely disagree|Tend to disagree|Tend to agree|Definitely agree",
    "Never|Rarely|Sometimes|Often|Always",
    "Never|Almost never|Sometimes|Fairly often|Very often",
    "Never|Sometimes|About half the time|Most of the time|Always",
    "Never|Very rarely|Rarely|Occasionally|Frequently|Very frequently",
    "None of the time|A little of the time|Some of the time|Most of the time|All of the time",
    "Never true|Rarely true|Sometimes true|Often true|Always true",
    "Never or very rarely true|Rarely true|Sometimes true|Often true|Very often or always true",
    "Not at all true|Hardly true|Moderately true|Exactly true",
    "Not important|Slightly important|Moderately important|Important|Very important",
    "Not important at all|Somewhat important|Very important",
    "Unimportant|Of little importance|Moderately important|Important|Very important",
    "Very unimportant|Unimportant|Neutral|Important|Very important",
    "Very dissatisfied|Dissatisfied|Neither satisfied nor dissatisfied|Satisfied|Very satisfied",
    "Not at all satisfied|Slightly satisfied|Moderately satisfied|Very satisfied|Completely satisfied",
    "Extremely unlikely|Somewhat unlikely|Neither likely nor unlikely|Somewhat likely|Extremely likely",
    "Not at all likely|Not so likely|Somewhat likely|Very likely|Extremely likely",
    "Definitely not|Probably not|Might or might not|Probably yes|Definitely yes",
    "Very slightly or not at all|A little|Moderately|Quite a bit|Extremely",
    "None at all|A little|A moderate amount|A lot|A great deal",
    "Not at all|Somewhat|Moderately so|Very much so",
    "Not like me at all|Not much like me|Somewhat like me|Mostly like me|Very much like me",
    "Very untrue of me|Untrue of me|Neutral|True of me|Very true of me",
    "Very inaccurate|Moderately inaccurate|Neither accurate nor inaccurate|Moderately accurate|Very accurate",
    "Poor|Fair|Good|Very good|Excellent",
    "Very poor|Poor|Neither poor nor good|Good|Very good",
    "Very low|Low|Moderate|High|Very high",
    "Much worse|Somewhat worse|About the same|Somewhat better|Much better",
    "None|Mild|Moderate|Severe|Very severe",
    "1 - Not at all|2|3|4|5 - Very much",
    "1 Strongly disagree|2|3|4|5 Strongly agree",
    "1 = nie|2 = selten|3 = oft",
    "(1) low|(2) so-so|(3) high",
    "Trifft nicht zu (1)|2|3|Trifft zu (4)",
    "Strongly disagree\n1|2|3|4|Strongly agree\n5",
    "Strongly disagree|2|3|Neutral|5|6|Strongly agree",
    "Not at all|2|3|4|Very much",
    "1 - Does not apply|2|3|4|5 - Applies fully",
    "Not at all distressed|Slightly distressed|Moderately distressed|Very distressed|Extremely distressed",
    "Not true|Somewhat true|Certainly true",
    "Very unlikely|Unlikely|Uncertain|Likely|Very likely",
    "<b>Never</b>&nbsp;|Rarely|Sometimes|Often|Always",
]
FROM_ZERO = [
    "|".join(PHQ),
    "No|Yes",
    "Rarely or none of the time (less than 1 day)|Some or a little of the time (1-2 days)|"
    "Occasionally or a moderate amount of time (3-4 days)|Most or all of the time (5-7 days)",
]


@pytest.mark.parametrize(("scale", "first"), [(s, 1) for s in FROM_ONE] + [(s, 0) for s in FROM_ZERO])
def test_known_scales(scale, first):
    answers = scale.split("|")
    survey = read_columns({"q": [*reversed(answers), "Don't know", "Not applicable"] * 30})
    assert values(survey, "q")[: len(answers) + 2] == [*reversed(range(first, first + len(answers))), None, None]
    assert survey.open_questions(["q"]) == []


def test_signed_numbers_keep_their_sign():
    assert values(read_columns({"q": ["-1 (bad)", "0", "1 (good)", "-1 (bad)"]}), "q") == [-1, 0, 1, -1]
    assert values(read_columns({"q": ["-2 awful", "-1", "0", "+1", "+2 great"]}), "q") == [-2, -1, 0, 1, 2]


@pytest.mark.parametrize("names", [("q1", "q2"), ("I sleep well", "I feel rested")])
def test_an_option_nobody_chose_on_one_item_shifts_nothing(names):
    survey = read_columns({names[0]: ["Disagree", "Agree", "Strongly agree"], names[1]: SEVEN})
    assert values(survey, names[0])[:3] == [2, 6, 7]


def test_an_option_nobody_chose_at_all_shifts_nothing():
    assert values(read_columns({"q": FIVE[2:] + FIVE[:1]}), "q") == [3, 4, 5, 1]
    assert values(read_columns({"q": [PHQ[0], PHQ[3]]}), "q") == [0, 3]


def test_not_at_all_takes_its_code_from_the_block():
    assert values(read_columns({"phq1": PHQ, "phq2": [PHQ[0]] * 4}), "phq2") == [0] * 4


@pytest.mark.parametrize("names", [["a1", "a2", "a3", "b1", "b2"], ["q1", "q2", "q3", "q4", "q5"]])
def test_neighbouring_scales_of_different_length_stay_apart(names):
    survey = read_columns(dict(zip(names, [FIVE * 14] * 3 + [SEVEN * 10] * 2, strict=True)))
    assert [survey.data[name].max() for name in names] == [5, 5, 5, 7, 7]


@pytest.mark.parametrize(
    "answers",
    [
        GERMAN,
        [*FIVE, "Not sure"],
        ["Group 1", "Group 2", "Group 3"],
        ["1 day", "1 week", "2 weeks"],
        ["18-24", "25-34", "35-44"],
        ["Never", "Sometimes", "Often", "Almost never", "Hardly ever"],
        ["1", "2", "3", "4", "lots"],
        ["Never", "Rarely", "Sometimes", "Usually", "Often", "Always"],
        ["Not important", "Slightly important", "Important", "Fairly important", "Very important"],
        ["Not at all", "A lot", "Extremely", "Somewhat", "Not really", "Whatever"],
    ],
)
def test_an_uncertain_order_is_asked_and_never_guessed(answers):
    survey = read_columns({"q": answers * 30, "other": [1, 2]})
    assert values(survey, "q")[: len(answers)] == answers
    assert len(survey.open_questions(["q"])) == 1
    assert survey.open_questions(["other"]) == []
    assert "q" in survey.items


def test_the_order_is_set_once_for_the_block():
    columns = {"f1": GERMAN * 2, "f2": ["Oft", "nie", "egal"] * 2}
    codes = {"nie": 1, "selten": 2, "oft": 3, "immer": 4}
    assert "“egal”" in read_columns(columns, ReadOptions(answer_codes={"f1": codes})).open_questions(["f2"])[0]
    survey = read_columns(columns, ReadOptions(answer_codes={"f1": codes | {"egal": None}}))
    assert values(survey, "f2")[:3] == [3, 1, None]
    assert survey.value_labels["f1"][4] == "immer"
    assert survey.scales == {"f1…f2": ["f1", "f2"]}
    assert survey.open_questions(columns) == []


def test_a_recognised_scale_can_be_changed_or_kept_as_text():
    columns = {"q1": PHQ, "q2": PHQ}
    options = ReadOptions().with_answers(["q1"], dict(zip(PHQ, [4, 3, 2, 1], strict=True))).with_answers(["q2"], None)
    survey = read_columns(columns, options)
    assert (values(survey, "q1"), values(survey, "q2")) == ([4, 3, 2, 1], PHQ)
    assert "Several days = 3" in notes(survey)


def test_words_among_many_numbers_can_be_settled():
    columns = {"age": [*range(18, 70), "twentyish"]}
    assert "twentyish" in read_columns(columns).open_questions(["age"])[0]
    assert values(read_columns(columns, ReadOptions(answer_codes={"age": {"twentyish": 20}})), "age")[-2:] == [69, 20]


def test_answer_codes_of_limesurvey_are_suggested():
    survey = read_columns({"q": ["A2", "A10", "A1"] * 3})
    assert survey.answer_blocks[0].codes == {"A1": 1, "A2": 2, "A10": 10}
    assert len(survey.open_questions(["q"])) == 1


def test_an_item_may_have_the_name_of_a_metadata_column():
    assert read_columns({"Status": FIVE, "Progress": FIVE}).items == ["Status", "Progress"]


def test_free_text_is_no_item():
    assert read_columns({"remark": ["Too long", "Thanks!", "I liked the second part"]}).items == []


def test_words_at_the_ends_that_lean_against_the_numbers_are_asked_about():
    def questions(common, rare):
        return read_columns({"q": [*[common, 2] * 30, 3, 3, 4, 4, rare]}).open_questions(["q"])

    assert questions("Strongly disagree", "Strongly agree") == []
    assert "other way round" in questions("Strongly agree", "Strongly disagree")[0]


@pytest.mark.parametrize("odd", ["about 3.5", "ca. 2,5", "maybe 2-3", "about 3/4"])
def test_a_word_before_a_number_never_leaves_only_its_last_digits(odd):
    survey = read_survey(
        "\n".join(["hours;n", f"{odd};1", *(f"{hours};1" for hours in (1, 2, 3, 4, 5, 6) * 3)]).encode()
    )
    assert survey.open_questions(["hours"]) and survey.data["hours"][0] == odd
