"""Each class's precision and recall, and the documents behind each cell of the confusion matrix."""

import numpy as np
import pandas as pd
import streamlit as st

from pages.common.charts import draw
from pages.common.session import go_to_explain
from pages.compare.figures import confusion_figure
from semisup_core.assessment.comparing.comparison import Score
from semisup_core.assessment.statistics.f1 import Confusion, Interval, Tally
from semisup_core.documents import Document, shown
from semisup_core.wording import counted, shortened

CELL = "compare_cell"
MATRIX = "compare_matrix"
MOST_IN_MATRIX = 14
PAGE = 20
MOST_CHARACTERS = 400


def show_classes(score: Score) -> None:
    outcome = score.outcome
    if isinstance(detail := outcome.detail, Confusion):
        matrix, documents = st.columns([3, 2], gap="large")
        with documents:
            cell = _choose_cell(score, detail)
            inside = (outcome.truth == cell[0]) & (outcome.predicted == cell[1])
            _show_documents(score.documents(inside), str(cell), score.method.name)
        with matrix:
            _show_matrix(score, detail, cell)
        _show_rates(score)
    else:
        _show_rates(score)
        _show_mistakes(score, detail)


def _show_mistakes(score: Score, tally: Tally) -> None:
    """With several classes there is no confusion matrix, so each class has its own two lists."""
    names = list(score.holdout.names.values())
    order = np.argsort(-(tally.misses | tally.false_alarms).sum(axis=0), kind="stable").tolist()
    name = st.selectbox(
        "Mistakes in one class, the class with the most first",
        [names[column] for column in order],
        key=f"compare_mistakes-{hash(tuple(names))}",
        width=360,
        persist_state="session",
    )
    column = names.index(name)
    kinds = {"Missed": tally.misses, "Given wrongly": tally.false_alarms}
    for side, (title, wrong) in zip(st.columns(2, gap="large"), kinds.items(), strict=True):
        with side:
            st.markdown(f"**{title}**")
            texts, class_id = score.documents(wrong[:, column]), int(tally.class_ids[column])
            _show_documents(texts, f"{title}-{class_id}", score.method.name, class_id)


def _choose_cell(score: Score, confusion: Confusion) -> tuple[int, int]:
    names, cells = score.holdout.names, confusion.cells()
    current = st.session_state[CELL] if st.session_state.get(CELL) in cells else cells[0]

    def describe(cell: tuple[int, int]) -> str:
        true, predicted = (names[class_id] for class_id in cell)
        return f"{true}, rightly" if true == predicted else f"{true}, taken for {predicted}"

    cell: tuple[int, int] = st.selectbox(
        "Documents of one cell, the commonest mistakes first",
        cells,
        cells.index(current),
        describe,
        key=f"{CELL}-{describe(current)}",  # See "Polling" in docs/architecture.md.
    )
    st.session_state[CELL] = cell
    if cell != current:
        st.rerun()
    return cell


def _show_documents(
    texts: list[Document], cell: str, method: str, class_id: int | None = None
) -> None:
    n_shown = st.session_state.setdefault(f"compare_shown_{cell}", PAGE)
    distinct = list(dict.fromkeys(texts))
    st.caption(counted(len(texts), "document") + ", copies shown once" * (distinct != texts))
    with st.container(height=430 if len(distinct) > 6 else "content", border=False):
        for text in distinct[:n_shown]:
            line = st.container(horizontal=True, vertical_alignment="center", wrap=False)
            line.text(shortened(shown(text), MOST_CHARACTERS), width="stretch")
            # Keyed by the text, so that a click still means it if the list has just moved.
            if line.button(
                "Explain", key=f"explain_{cell}_{hash(text)}", icon=":material/lightbulb:"
            ):
                go_to_explain(text, method, class_id)
        if len(distinct) > n_shown:
            more = {f"compare_shown_{cell}": n_shown + PAGE}
            st.button("Show more", on_click=st.session_state.update, args=(more,))


def _show_matrix(score: Score, confusion: Confusion, cell: tuple[int, int]) -> None:
    names = score.holdout.names
    class_ids = sorted(confusion.class_ids.tolist(), key=names.__getitem__)
    if len(class_ids) > MOST_IN_MATRIX:
        around = st.selectbox(
            f"{MOST_IN_MATRIX} of {len(class_ids):,} classes at a time",
            class_ids,
            index=None,
            format_func=lambda class_id: f"Around {names[class_id]}",
            placeholder="The most confused. Choose a class to see those around it",
            key=f"compare_around-{hash(tuple(names.values()))}",
        )
        class_ids = confusion.most_confused(MOST_IN_MATRIX, around)
    figure = confusion_figure(confusion.among(class_ids), names, cell)
    draw(figure, MATRIX, on_click=_open_cell)
    st.caption("Click a cell to read its documents. Those on the diagonal were classed rightly.")


def _open_cell() -> None:
    if points := st.session_state[MATRIX].selection.points:
        st.session_state[CELL] = tuple(points[-1]["customdata"][:2])


def _show_rates(score: Score) -> None:
    if not score.outcome.detail.by_class():
        st.caption("None of these documents has a class, or is predicted to.")
        return
    table = pd.DataFrame(
        {
            "Class": score.holdout.names[entry.class_id],
            "Documents": entry.n,
            "Recall": entry.recall and entry.recall.value,
            "Recall's interval": _ends(entry.recall),
            "Predicted": entry.n_predicted,
            "Precision": entry.precision and entry.precision.value,
            "Precision's interval": _ends(entry.precision),
        }
        for entry in score.outcome.detail.by_class()
    ).astype({"Recall": float, "Precision": float})
    st.markdown("**Each class, the most often missed first**")
    st.caption(
        "Recall is how much of a class is found. Precision is how often a prediction of it is "
        "right. Intervals are 95%."
    )
    rate = st.column_config.ProgressColumn(format="%.0f%%", min_value=0, max_value=100)
    table[["Recall", "Precision"]] *= 100
    st.dataframe(
        table.sort_values(["Recall", "Class"]),
        hide_index=True,
        column_config={"Recall": rate, "Precision": rate},
        placeholder="",
    )


def _ends(interval: Interval | None) -> str:
    return f"{interval.low:.0%} to {interval.high:.0%}" if interval else ""
