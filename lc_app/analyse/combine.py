"""Join or stack files, once a second is open: what would happen is shown first."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from lc_app.analyse.desk import Desk, desk
from lc_app.analyse.work import Work
from lc_app.runs.files import DataFile, Files, read_files
from lc_app.server import visit
from lc_app.text.markup import bullets
from lc_app.widgets import say
from lc_app.widgets.common import kept, panel
from lc_app.widgets.reading import question_panel
from lc_core import InputError, ReadOptions, Survey, join_surveys
from lc_core.base import counted, shorten
from lc_core.survey import READING_NOTES, READING_WARNINGS, Matching, free_name, likely_identifiers

_KINDS = frozendict(
    join="The same people (waves or modules): join them by an identifier",
    stack="Other people (sites or cohorts): stack the rows",
)
_REPEATS = frozendict(
    first="Keep the first row of each",
    last="Keep the last row of each",
    all="Keep them all, and give each the other file's answers",
)
_MOST_LISTED = 2000


@dataclass(frozen=True)
class _Plan:
    """The files that `work` would have. The form is about the one at `at`."""

    title: str
    work: Work
    files: Files
    contents: tuple[bytes, ...]
    at: int
    other: Work | None = None  # which would become part of it

    @property
    def is_new(self) -> bool:
        return self.at == len(self.work.files)


def combine_panel(opened: Desk) -> None:
    plans: dict[str, _Plan] = {}
    for each in _plans(opened):
        plans[free_name(each.title, plans)] = each
    if not (box := plans and panel("Join or stack files", "combine")):
        return
    with box:
        key = "-".join(["combine", *(each.key for each in opened.works), str(hash(tuple(plans)))])
        title = kept(st.selectbox, "What to do", key, next(iter(plans)), options=list(plans))
        if title in plans:
            _form(plans[title], f"{key}-{hash(title)}")


def _plans(opened: Desk) -> Iterator[_Plan]:
    current = opened.works[0]
    if current.example:
        return
    for at, file in enumerate(current.files[1:], 1):
        yield _Plan(f"Change or take out {file.name}", current, current.files, current.contents, at)
    for other in (each for each in opened.works[1:] if not each.example):
        for work, added in ((other, current), (current, other)):
            if len(added.files) == 1:
                yield from _plans_for(work, added.files[0], added.contents[0], added)
    sheets = current.survey.layout.sheets
    for sheet in sheets if len(sheets) > 1 else ():
        if sheet not in {each.name for each in current.files}:
            file = DataFile(current.files[0].file_name, ReadOptions(sheet=sheet), sheet)
            yield next(_plans_for(current, file, current.contents[0], None))


def _plans_for(work: Work, file: DataFile, content: bytes, other: Work | None) -> Iterator[_Plan]:
    old, names = work.files, [each.name for each in work.files]
    file = replace(file, name=free_name(file.name, names))
    title = f"Add {file.name} to {' + '.join(names)}"
    yield _Plan(title, work, (*old, file), (*work.contents, content), len(old), other)
    for at, each in enumerate(old if len(old) > 1 else ()):
        files = (
            *old[:at],
            replace(each, file_name=file.file_name, reading=file.reading, name=file.name),
            *old[at + 1 :],
        )
        contents = (*work.contents[:at], content, *work.contents[at + 1 :])
        yield _Plan(f"Put {file.name} in place of {each.name}", work, files, contents, at or 1, other)


def _form(plan: _Plan, key: str) -> None:
    def combine() -> None:
        desk().combine(plan.work, files, plan.contents, plan.other)
        st.session_state["panel-combine"] = bool(desk().error)

    *before, file = _named(plan, key)
    earlier = tuple(before)
    try:
        first, second, guess = visit.current().remember("to combine", (key, plan.files), partial(_read, plan))
        if _is_asking(plan):
            return
        file = file if not plan.is_new else replace(file, on=guess and guess[0], second_on=guess and guess[1])
        kind = kept(
            st.radio,
            f"Who is in {shorten(file.name)}?",
            f"{key}-kind",
            _likely_kind(first, second, file) if plan.is_new else "join" if file.on else "stack",
            options=list(_KINDS),
            index=None,
            format_func=_KINDS.get,
        )
        stacked = DataFile(file.file_name, file.reading, file.name)
        wanted = _join_choices(first, second, earlier, file, key) if kind == "join" else stacked if kind else None
        if wanted:
            outcome = partial(_outcome, first, second, wanted.keywords(earlier))
            told, warnings = visit.current().remember("combined", (key, plan.files, earlier, wanted), outcome)
            say.text(bullets(told))
            say.cautions(warnings)
    except InputError as error:
        say.error(error)
        wanted = None
    files = (*earlier, wanted or file, *plan.files[plan.at + 1 :])
    with st.container(horizontal=True):
        st.button(
            "Combine the files" if plan.other or plan.is_new else "Apply the change",
            type="primary",
            disabled=wanted is None or (files == plan.work.files and not plan.other),
            on_click=combine,
        )
        if not (plan.other or plan.is_new):
            say.button(f"Take {shorten(file.name)} out", on_click=lambda: desk().take_out(plan.at))


def _named(plan: _Plan, key: str) -> list[DataFile]:
    """The files up to the one in question. An export's own name can be long."""
    files, places = list(plan.files[: plan.at + 1]), (0, 1) if plan.at == 1 else (plan.at,)
    for at, column in zip(places, st.columns(2), strict=False):
        label = f"Short name for {shorten(files[at].name, 40)}"
        hint = "It tells apart columns of the same name, and appears in the report."
        typed = kept(column.text_input, label, f"{key}-name-{at}", files[at].name, help=hint)
        files[at] = replace(files[at], name=" ".join(typed.split()) or files[at].name)
    return files


def _read(plan: _Plan) -> tuple[Survey, Survey, tuple[str, str] | None]:
    first = plan.work.survey if plan.is_new else read_files(plan.files[: plan.at], plan.contents)
    second = plan.other.survey if plan.is_new and plan.other else plan.files[plan.at].read(plan.contents[plan.at])
    can_guess = plan.is_new and not (first.file_questions or second.file_questions)
    return first, second, likely_identifiers(first, second) if can_guess else None


def _is_asking(plan: _Plan) -> bool:
    for work in filter(None, (plan.work, plan.other)):
        if questions := work.survey.file_questions:
            say.text(t"First, about **{work.name}**:")
            reread = partial(lambda own, options: desk().reread(options, own), work)
            question_panel(work.survey, work.choices.reading, reread, questions, f"combine-{work.key}")
            return True
    return False


def _likely_kind(first: Survey, second: Survey, file: DataFile) -> str | None:
    """The same columns and identifiers fit two waves as well as two sites that each count from 1."""
    is_alike = 2 * len(second.data.columns.intersection(first.data.columns)) > second.data.shape[1]
    return None if is_alike and file.on else "stack" if is_alike else "join"


def _join_choices(first: Survey, second: Survey, earlier: Files, file: DataFile, key: str) -> DataFile | None:
    """Once every question about the identifiers has its answer."""
    names, usual = file.keywords(earlier)["names"], (file.on, file.second_on or file.on)
    on, second_on = (
        kept(
            place.selectbox,
            f"Identifier in {shorten(names[side], 40)}",
            f"{key}-on-{side}",
            usual[side] if usual[side] in survey.data else None,
            options=list(survey.data.columns),
            index=None,
        )
        for side, (place, survey) in enumerate(zip(st.columns(2), (first, second), strict=True))
    )
    if on is None or second_on is None:
        return None
    # What was said about other identifiers does not hold for these.
    key, said = f"{key}-{hash((on, second_on))}", file if (on, second_on) == usual else DataFile("")
    file = replace(file, on=on, second_on=None if second_on == on else second_on, loose=None, repeats=None)

    def match() -> Matching:
        compute = partial(file.match, first, second, earlier)
        return visit.current().remember(f"matching {file.loose}", (key, first, second, names), compute)

    listing, matching = st.container(), match()
    if matching.alike:
        label = f"Case, spaces or leading zeros are all that differs in {counted(matching.alike, 'identifier')}"
        meanings = {True: "The same person: match them", False: "Different people"}
        file = replace(file, loose=_ask(label, f"{key}-loose", said.loose, meanings))
        matching = match()
    if len(matching.repeated):
        label = f"A file has several rows for {counted(len(matching.repeated), 'identifier')}"
        ways = {way: text for way, text in _REPEATS.items() if way != "all" or not matching.is_repeated_in_both}
        file = replace(file, repeats=_ask(label, f"{key}-repeats-{len(ways)}", said.repeats, ways))
    with listing:
        _list(matching)
    is_open = (matching.alike and file.loose is None) or (len(matching.repeated) and file.repeats is None)
    return None if is_open else file


def _ask(label: str, key: str, default: Any, answers: dict[Any, str]) -> Any:
    default = default if default in answers else None
    return kept(st.radio, label, key, default, options=list(answers), index=None, format_func=answers.get)


def _list(matching: Matching) -> None:
    say.text(matching.summary)
    found = matching.findings
    titles = ["Identifier", "Finding", *(f"Rows in {shorten(name, 30)}" for name in matching.names), "Spellings"]
    shown = found.head(_MOST_LISTED).iloc[:, : None if matching.alike else -1]
    config = dict(zip(found.columns, titles, strict=True))
    st.dataframe(shown, height=215, hide_index=True, column_config=config)
    if len(found) > _MOST_LISTED:
        say.caption(f"The first {_MOST_LISTED:,} of {len(found):,}, beginning with those that need a look.")


def _outcome(first: Survey, second: Survey, keywords: dict[str, Any]) -> tuple[list[str], list[str]]:
    survey = join_surveys(first, second, **keywords)
    kinds = ("stacked", "not in both", "kept apart", "join repeats", *READING_WARNINGS)
    new = [note for note in survey.handling if note.kind in kinds and note not in (*first.handling, *second.handling)]
    rows, columns = survey.data.shape
    told = [note.worded(READING_NOTES) for note in new if note.kind not in READING_WARNINGS]
    size = f"The result has {counted(rows, 'row')} and {counted(columns, 'column')}."
    stay = " People without a match stay in it, with missing answers for the other file." if keywords["on"] else ""
    return [size + stay, *told], [note.worded(READING_NOTES) for note in new if note.kind in READING_WARNINGS]
