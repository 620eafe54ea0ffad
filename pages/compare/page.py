"""The Compare screen: how accurate the model is beside the other methods, and what helped."""

from functools import partial
from pathlib import Path

import streamlit as st

from pages.common.session import project_with_texts, remembered_tabs
from pages.common.waiting import Pieces
from pages.compare import summary
from pages.compare.classes import show_classes
from pages.compare.play import show_play
from semisup_core.assessment.comparing.comparison import contenders
from semisup_core.assessment.comparing.questions import FLATTERY, ComparisonQuestion
from semisup_core.assessment.comparing.standings import LiveStandings

project = project_with_texts()
state = project.state()
st.html(Path(__file__).with_name("style.css"))

with st.container(horizontal=True, vertical_alignment="bottom"):
    st.title("Compare", anchor=False, width="stretch")
    method = summary.choose_method()
    basis = summary.choose_basis(state)
    show_play(project, basis)

standings = LiveStandings(project, basis)
pieces = Pieces()
status_line = st.container(key="status_line")

if basis is None:
    if pieces.add(partial(project.fit, method)).value:
        summary.show_no_basis(state)
    with status_line:
        pieces.follow()
    st.stop()

score = pieces.add(partial(standings.score, method)).value
if score:
    summary.show_accuracy(project, score, state)
    has_words = (space := project.space().value) is None or space.has_words
    questions = [
        one for one in ComparisonQuestion if has_words or one != ComparisonQuestion.BACKGROUND
    ]
    for column, question in zip(st.columns(len(questions), border=True), questions, strict=True):
        with column:
            finding = pieces.add(partial(standings.finding, question, method))
            summary.show_finding(question, finding, has_words=has_words)

    methods_tab, classes_tab = remembered_tabs(["Methods", "Classes and mistakes"], "compare_tab")
    if methods_tab.open:
        table, curves = methods_tab.container(key="compare_methods").columns([3, 2], gap="large")
        with table:
            methods = contenders(state)
            scores = {name: pieces.add(partial(standings.score, name)) for name in methods}
            summary.show_table(methods, scores, method, score.estimate.title)
            st.caption(FLATTERY)
        with curves:
            chart = st.container()
            names = summary.choose_curves(method, basis)
            with chart:
                summary.show_curves(
                    {name: pieces.add(partial(standings.curve, name)) for name in names},
                    score.estimate.title,
                )
    if classes_tab.open:
        with classes_tab:
            show_classes(score)

with status_line:
    pieces.follow()
