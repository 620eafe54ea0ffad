""""""

import pandas as pd
import pytest

from semisup_core import Project
from semisup_core.assessment.groups import groups_by
from semisup_core.inputs import table_of
from semisup_core.labeling.filters import Filter, matching_rows
from semisup_core.labeling.history import newest_first
from semisup_core.labeling.queue import Mode
from semisup_core.project.desk import desk_reply
from semisup_core.project.library import Library

TEXTS = [
    "Windows crashed",
    "a WIN, at last",
    "winter",
    "twin",
    "we win big",
    "勝利の日",
    "C++ code",
]


def test_a_filter_narrows_the_queue_and_leaves_the_checks_alone(tmp_path, tickets):
    library = Library(tmp_path)
    live = library.open(name := library.create("tickets"))
    project = Project(live.workspace)
    project.add(pd.DataFrame({"text": tickets(200)[0], "region": ["North", "South"] * 100}))
    project.note(1, "mine")
    Project.open(project.path, annotator="kim").note(3, "hers")
    library.commands(live).show_on_card(["region"])
    message = {"tab": "one", "holding": [], "has_text": []}
    whole = desk_reply(library, name, Mode.MIXED, message)
    north = desk_reply(library, name, Mode.MIXED, message, Filter.of({"region": "North"}))
    assert north["checks"] == whole["checks"]
    assert {card["cells"][0][1] for card in north["checks"]} == {"North", "South"}
    cards = {card["id"]: card for card in north["documents"] + north["checks"]}
    assert {*cards} == {*range(1, 201, 2)} | {card["id"] for card in north["checks"]}
    assert (cards[1]["note"], cards[3]["note"]) == ("mine", "")


@pytest.mark.parametrize(
    ("cells", "names"),
    [
        (["south", "North", "", "North", "north "], ["North", "south", "(empty)"]),
        (["10", "9", "1,5"], ["1,5", "9", "10"]),
        ([*map(str, range(1, 101))], ["1 to 20", "21 to 40", "41 to 60", "61 to 80", "81 to 100"]),
        (["Mar 2024", "Jan 2024", ""], ["2024-01", "2024-03", "(no date)"]),
        (
            [*pd.date_range("2025-01-01", "2025-02-10").strftime("%m/%d/%Y")],
            [
                f"Week of {day:%Y-%m-%d}"
                for day in pd.date_range("2024-12-30", periods=7, freq="7D")
            ],
        ),
    ],
)
def test_a_columns_groups(workspace, cells, names):
    Project(workspace).add(pd.DataFrame({"text": "the same", "side": cells}), id_column="")
    assert groups_by(workspace, workspace.state().corpus, "side").names == names


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        ("win", [0, 1, 2, 4]),
        ('"win"', [1, 4]),
        ("“win big”", [4]),
        ('"win bi"', []),
        ('"利の"', [5]),
        ('"c++"', [6]),
    ],
)
def test_a_word_matches_beginnings_and_a_quotation_whole_words(commands, workspace, query, rows):
    commands.add(table_of("texts", TEXTS), "unlabeled")
    assert matching_rows(workspace.state(), None, query).tolist() == rows


def test_history_has_skips_and_labels_newest_first(commands, workspace):
    commands.add(table_of("texts", TEXTS), "unlabeled")
    commands.skip([1])
    commands.label([5], "a")
    commands.skip([3])
    assert newest_first(workspace.state()).tolist() == [2, 4, 0]
