"""What a tab remembers as it moves between screens: its project, its member and its choices."""

import os
import secrets
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st

from semisup_core.documents import Document
from semisup_core.errors import SemisupError
from semisup_core.locations import TEAM_VARIABLE, VISITOR_COOKIE, is_demo, projects_folder
from semisup_core.project.commands import Commands
from semisup_core.project.demo import IDLE_MINUTES, Visit, the_demo
from semisup_core.project.library import Library, library_at
from semisup_core.project.samples import SAMPLES
from semisup_core.runtime.live import Live
from semisup_core.store.members import OWNER, Member
from semisup_core.store.team import Team

MEMBER = "member"
VISITOR = "visitor"
PROJECT = "project"
PROJECT_UID = "project_uid"
QUESTION = "question"
STEP = "step"
TEXT_TO_EXPLAIN = "text_to_explain"
METHOD_TO_EXPLAIN = "method_to_explain"
CLASS_IN_VIEW = "class_in_view"
LAST_CLASSED = "last_classed"
"""The text for which the class in view was chosen, on the Explain screen."""
NOT_ADDED = "You have not been added to this project. The team's owner can add you."
GONE = "This tab's project has been deleted or moved. Open another on the Data screen."
GONE_FROM_DEMO = f"{GONE} The demo deletes a visitor's projects after {IDLE_MINUTES} idle minutes."

PRECISIONS = (0.7, 0.8, 0.85, 0.9, 0.95, 0.98, 0.99)


class Screen(NamedTuple):
    path: Path
    icon: str


_PAGES = Path(__file__).parents[1]
SCREENS = {
    "Data": Screen(_PAGES / "data" / "page.py", ":material/database:"),
    "Codebook": Screen(_PAGES / "codebook" / "page.py", ":material/account_tree:"),
    "Label": Screen(_PAGES / "label" / "page.py", ":material/keyboard:"),
    "Map": Screen(_PAGES / "map" / "page.py", ":material/scatter_plot:"),
    "Results": Screen(_PAGES / "results" / "page.py", ":material/fact_check:"),
    "Compare": Screen(_PAGES / "compare" / "page.py", ":material/monitoring:"),
    "Explain": Screen(_PAGES / "explain" / "page.py", ":material/lightbulb:"),
    "Export": Screen(_PAGES / "export" / "page.py", ":material/download:"),
    "Team": Screen(_PAGES / "team" / "page.py", ":material/group:"),
    "Tour": Screen(_PAGES / "tour" / "page.py", ":material/explore:"),
}


def team() -> Team | None:
    return Team(projects_folder()) if TEAM_VARIABLE in os.environ and not is_demo() else None


def member() -> Member:
    """Return who is at this tab. It is looked up each time, since a link can be revoked."""
    if not (members := team()):
        return OWNER
    if not (found := members.member(st.context.cookies.get(members.cookie))):
        raise SemisupError("Your link has been revoked. Ask the team's owner for a new one.")
    # The page may have reconnected since someone else joined in its browser.
    if st.session_state.setdefault(MEMBER, found.name) != found.name:
        st.session_state.clear()
    return found


def visit() -> Visit | None:
    """In the demo, return this browser's projects or, where cookies don't arrive, this tab's."""
    if not is_demo():
        return None
    if VISITOR not in st.session_state:
        st.session_state[VISITOR] = st.context.cookies.get(VISITOR_COOKIE) or secrets.token_hex()
    return the_demo().visit(st.session_state[VISITOR])


def library() -> Library:
    return visit() or library_at(projects_folder()).seen_by(member())


def forget_all_but(*keys: str) -> None:
    """Empty the tab's memory, but for who is at it."""
    session = st.session_state
    kept = {key: session[key] for key in (MEMBER, VISITOR, *keys) if key in session}
    session.clear()
    session.update(kept)


def current_project() -> Live | None:
    """Return the tab's project. It stands in the address, so a refresh or a restart keeps it.

    No other takes the place of one that is deleted, or a click meant for it would land there.
    """
    session = st.session_state
    name = session.get(PROJECT) or st.query_params.get(PROJECT) or library().last_opened()
    if name is None:
        return None
    session[PROJECT] = name
    if name not in library().names():
        if not is_demo():
            raise SemisupError(GONE if member().is_owner else NOT_ADDED)
        if PROJECT_UID in session or name not in SAMPLES or SAMPLES[name].needs_download:
            raise SemisupError(GONE_FROM_DEMO)
        library().create_sample(name)  # Another visitor's link leads to one's own copy.
    project = library().open(name)
    if session.setdefault(PROJECT_UID, project.uid) != project.uid:
        raise SemisupError(GONE)
    in_address = STEP not in st.query_params  # A link to a step of the tour is for anyone.
    if in_address and st.query_params.get(PROJECT) != name:
        st.query_params[PROJECT] = name
    if len(questions := project.in_use()) == 1 and questions[0] is project:
        return project
    by_id = {str(one.state().question.id): one for one in questions}
    wanted = session.get(QUESTION) or st.query_params.get(QUESTION)
    session[QUESTION] = wanted if wanted in by_id else next(iter(by_id))
    if in_address and st.query_params.get(QUESTION) != session[QUESTION]:
        st.query_params[QUESTION] = session[QUESTION]
    return by_id[session[QUESTION]]


def open_question(question: int) -> None:
    """Switch this tab to a question. What its screens remembered may name another's classes."""
    forget_all_but(PROJECT, PROJECT_UID)
    st.session_state[QUESTION] = str(question)


def commands(project: Live) -> Commands:
    """Return the changes that the person at this tab can make."""
    return library().commands(project)


def open_project(name: str) -> None:
    """Switch this tab to a project, and forget what its screens remembered of the last one."""
    library().open(name)
    library().set_last_opened(name)
    forget_all_but()
    st.session_state[PROJECT] = name
    st.query_params.pop(QUESTION, None)


def open_sample(sample: str, screen: str) -> None:
    """Switch this tab to a new copy of a sample, on one of its screens."""
    with st.spinner("Opening the sample…"):
        open_project(library().create_sample(sample))
    st.switch_page(SCREENS[screen].path)


def project_with_texts() -> Live:
    """Return the open project. Where there is none, or it is empty, say what to do and stop."""
    project = current_project()
    if not (member().is_owner or (project and project.state().corpus.examples)):
        st.info("There is nothing for you to label yet.", icon=":material/info:")
        st.stop()
    if project is None or not project.state().corpus.examples:
        st.info(
            "This project has no texts yet." if project else "No project is open yet.",
            icon=":material/info:",
        )
        link_to("Data", "Add your texts" if project else "Open a sample, or bring your own file")
        if project is None:
            link_to("Tour", "Take the five-minute tour")
        st.stop()
    return project


def link_to(screen: str, label: str) -> None:
    st.page_link(SCREENS[screen].path, label=label, icon=SCREENS[screen].icon)


def go_to_explain(text: Document, method: str = "auto", class_id: int | None = None) -> None:
    """Open Explain on the answer that a method gives a text."""
    st.session_state[METHOD_TO_EXPLAIN] = method
    if class_id is not None:
        st.session_state.update({CLASS_IN_VIEW: class_id, LAST_CLASSED: text})
    st.session_state[TEXT_TO_EXPLAIN] = text
    st.switch_page(SCREENS["Explain"].path)


def remembered_tabs(titles: list[str], key: str) -> Sequence[Any]:
    """Return the tabs. Only the one that is `open` need be filled."""
    session = st.session_state
    if key not in session:  # Streamlit drops a widget's state on a visit to another screen.
        session[f"{key}-first"] = session.get(f"{key}-last")
    first = session[f"{key}-first"] if session.get(f"{key}-first") in titles else None
    tabs = st.tabs(titles, default=first, key=key, on_change="rerun")
    session[f"{key}-last"] = session[key]
    return tabs


def choose_precision(question: str) -> float:
    """Return the precision that a model is to keep to. Results and Export share the choice."""
    return st.select_slider(
        question,
        PRECISIONS,
        0.9,
        format_func="{:.0%}".format,
        key="precision",
        persist_state="session",
    )
