"""Whether a file can serve to test a project's models."""

from collections.abc import Mapping
from dataclasses import replace

from semisup_core.errors import SemisupError
from semisup_core.files.cells import NONE_APPLIES
from semisup_core.files.labels.names import class_key
from semisup_core.files.table import Table
from semisup_core.store.state import State
from semisup_core.wording import listed


def taught_names(state: State) -> dict[str, str]:
    """Return the classes that a model can learn, under the key of every name that they have had."""
    classes = state.classes
    taught = {class_id for class_id, n in state.class_sizes(state.labeled).items() if n}
    taught |= {entry.id for entry in classes.by_id.values() if entry.keywords is not None}
    meant = {key: classes.id_in_file(key) for key in classes.ever_named}
    return {key: classes.name(class_id) for key, class_id in meant.items() if class_id in taught}


def check_test_labels(table: Table, taught: Mapping[str, str]) -> None:
    """Refuse a test file that lacks labels, or shares no class with `taught`, by class key."""
    table = answered(table)
    names = list(dict.fromkeys(name for row in table.rows for name in row.names or ()))
    if not names or any(row.names is None for row in table.rows):
        raise SemisupError(
            f"Every row of a test file needs a label, and {'some' if names else 'all'} of "
            f"{table.name} have none. Check its label column, or remove those rows."
        )
    known = sorted(set(taught.values()))
    if len(known) > 1 and taught.keys().isdisjoint(map(class_key, names)):
        raise SemisupError(
            f"The test file {table.name} has the classes {listed(names, 4)}, and none of them is "
            f"among {listed(known, 4)}. Check its label column, or give its classes those names."
        )


def answered(table: Table) -> Table:
    """Return the rows of a test file that can be scored. A blank set of classes is unknown."""
    rows = [row for row in table.rows if row.names is not None]
    if not table.layout.multi_label or len(rows) == len(table.rows):
        return table
    note = (
        f"Rows with a blank label, which are not scored: {len(table.rows) - len(rows):,}. "
        f"Write {NONE_APPLIES} where no class applies."
    )
    return replace(table, rows=rows, notes=[*table.notes, note])
