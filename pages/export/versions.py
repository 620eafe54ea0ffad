"""The models that have been exported, and what changes from one to another."""

import pandas as pd
import streamlit as st

from pages.common.messages import plain, reporting_errors, then_rerun
from pages.common.session import commands, link_to
from pages.export.offers import show_actions, size_of
from semisup_core.assessment.comparing.diff import spelled
from semisup_core.assessment.statistics.intervals import Verdict
from semisup_core.documents import shown
from semisup_core.models.model_file import version_of
from semisup_core.project.screens import ExportScreen
from semisup_core.reporting.diffs import VersionDiff
from semisup_core.runtime.live import Live
from semisup_core.store.events import NONE
from semisup_core.store.state import State
from semisup_core.store.versions import Version
from semisup_core.wording import counted, listed, shortened

MOST_VERSIONS = 30
CLASS_COLUMNS = ["Class", "Rows before", "Rows after", "Labeled", "Fixed", "Broken"]


def show_versions(project: Live, state: State) -> None:
    if not (kept := ExportScreen(project).versions()):
        return
    st.subheader("Model versions", anchor=False)
    question = str(state.question.id)
    if len(alike := [version for version in kept if question in version.figures]) > 1:
        title = "Compare two versions, before one replaces the other"
        panel = st.expander(title, icon=":material/difference:", key="diff", on_change="rerun")
        if panel.open:
            with panel, reporting_errors():
                _compare(project, state, alike)
    for version, path in [*kept.items()][:MOST_VERSIONS]:
        facts = [f"{version.at.astimezone():%d %B %Y, %H:%M}", path.suffix]
        if figures := version.figures.get(question):
            facts += [
                counted(figures["labels"], "label"),
                figures["accuracy"].partition(", on ")[0],
            ]
        title = f"{plain(version.title)} :gray[· {plain(' · '.join(filter(None, facts)))}]"
        row = st.expander(title, key=f"version-{version.id}", on_change="rerun")
        if row.open:
            with row:
                st.caption(plain(_in_words(project, version)))
                st.caption(f"{plain(path.name)} · {size_of(path)} · SHA-256 {version_of(path)}…")
                with st.container(horizontal=True, vertical_alignment="bottom"):
                    key = f"version-name-{version.id}-{version.name}"
                    name = st.text_input("Name", version.name, 80, key, width=320)
                    show_actions(path)
                if name.strip() != version.name:
                    with then_rerun():
                        commands(project).name_version(version.id, name)


def _in_words(project: Live, version: Version) -> str:
    sentences = [
        (f"{figures['name']}: " if len(version.figures) > 1 else "")
        + f"{counted(figures['labels'], 'label')}, and {figures['accuracy'] or 'not measured'}."
        for figures in version.figures.values()
    ]
    later = [
        one.name for one in project.imports() if one.holds_examples and one.step > version.last_step
    ]
    return " ".join(sentences) + (
        f" That doesn't cover {listed(later)}, added since." if later else ""
    )


def _compare(project: Live, state: State, versions: list[Version]) -> None:
    by_id = {version.id: version for version in versions}
    with st.container(horizontal=True):
        old, new = (
            by_id[
                st.selectbox(
                    title, by_id, at, lambda id_: by_id[id_].title, f"{title}-{versions[0].id}"
                )
            ]
            for title, at in (("Old", 1), ("New", 0))
        )
    with st.spinner("Running both…"):
        found = ExportScreen(project).diff(state, old, new)
    diff, gain = found.diff, found.diff.difference
    verdict, _, rest = diff.in_words.partition(". ")
    st.markdown(f"**{plain(verdict.rstrip('.'))}.** {plain(rest)}")
    if diff.notes:
        st.caption(plain(" ".join(diff.notes)))
    if found.to_ask and (gain is None or gain.verdict == Verdict.UNCLEAR):
        _ask(project, state, found.to_ask)
    if diff.changed.any():
        classes = pd.DataFrame(diff.by_class(), columns=CLASS_COLUMNS)
        st.dataframe(classes[CLASS_COLUMNS[: 6 if gain else 3]], hide_index=True)
    _show_rows(found)


def _ask(project: Live, state: State, ids: list[int]) -> None:
    if state.labels.queued[state.corpus.example_position(ids[0])] != NONE:
        link_to("Label", "They are first in your queue. Label them, and come back")
    elif st.button(
        f"Label {counted(len(ids), 'row')} on which they disagree",
        f"ask-{hash((*ids,))}",
        type="primary",
    ):
        with then_rerun():
            commands(project).send_to_queue(ids)


def _show_rows(found: VersionDiff) -> None:
    """Show only the labeled rows, since the others' predictions would sway whoever labels them."""
    diff = found.diff
    rows = sorted((diff.changed & diff.judged).nonzero()[0].tolist(), key=diff.outcome)
    if rows:
        table = pd.DataFrame(
            {
                "Change": diff.outcome(at).capitalize(),
                "Text": shortened(shown(found.documents[at]), 300),
            }
            | {
                "Label": spelled(diff.truth[at]),
                "Old": spelled(diff.old[at]),
                "New": spelled(diff.new[at]),
            }
            for at in rows
        )
        st.dataframe(
            table,
            hide_index=True,
            column_config={"Text": st.column_config.TextColumn(width="large")},
        )
