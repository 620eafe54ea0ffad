import pytest

from semisup_core.inputs import table_of
from semisup_core.labeling.history import newest_first
from semisup_core.labeling.search import matching_rows

TEXTS = [
    "Windows crashed",
    "a WIN, at last",
    "winter",
    "twin",
    "we win big",
    "勝利の日",
    "C++ code",
]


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
