"""Guess the direction from the residuals of fresh simulated data."""

import secrets
from dataclasses import dataclass, field

import streamlit as st

from lc_app.learn.steps import lesson
from lc_app.learn.worlds import analysed, causal
from lc_app.widgets import say
from lc_app.widgets.outcomes import verdict_text
from lc_app.widgets.verdict import residuals
from lc_core import Direction, Model, Source
from lc_core.verdict import DIRECTIONS

_SOURCES = (Source("chi2", 1), Source("chi2", 3), Source("chi2", 2, mirrored=True), Source("uniform"))


@dataclass
class _Game:
    model: Model = field(init=False)
    seed: int = 0
    guess: Direction | None = None
    right: int = 0
    played: int = 0

    def __post_init__(self) -> None:
        self.deal()

    def deal(self) -> None:
        self.model = causal(secrets.choice(_SOURCES), (0.85, 0.9, 0.9), 0.65, secrets.choice(DIRECTIONS).value)
        self.seed, self.guess = secrets.randbits(32), None

    def answer(self, guess: Direction) -> None:
        if self.guess is None:
            self.guess, self.right, self.played = (guess, self.right + (guess is self.model.truth), self.played + 1)


def step() -> None:
    controls, picture = lesson(
        "One of these two constructs causes the other. Look for the side on which the band is level and even: "
        "that is the true direction."
    )
    game: _Game = st.session_state.setdefault("learn.game", _Game())
    analysis = analysed(game.model, 700, game.seed)
    with picture:
        residuals(analysis, "learn")
    with controls:
        # The buttons stay, and stay enabled, so that the keyboard's focus does.
        with st.container(horizontal=True):
            for direction in DIRECTIONS:
                st.button(direction.describe(), on_click=game.answer, args=(direction,), width=100)
            st.button("New data", on_click=game.deal)
        if game.guess is not None:
            is_right = game.guess is game.model.truth
            (say.success if is_right else say.error)(
                f"{'Right' if is_right else 'Not this time'}: the truth is {game.model.truth.describe()}. "
                f"The verdict on these data is “{verdict_text(analysis)}”. "
                f"You have {game.right} of {game.played}."
            )
