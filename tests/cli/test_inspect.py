import json

import pytest
from click.testing import CliRunner

from semisup_core.cli import semisup


@pytest.fixture
def inspect(tmp_path):
    def inspect(content, *flags):
        (tmp_path / "a.csv").write_bytes(content)
        return CliRunner().invoke(semisup, ["inspect", str(tmp_path / "a.csv"), *flags])

    return inspect


def test_json_has_strings_or_null(inspect):
    assert json.loads(inspect(b"id,text,label\n007,Late,1\n,Wet,\n", "--json").stdout) == {
        "rows": [
            {"id": "007", "text": "Late", "label": "1", "labels": ["1"]},
            {"id": None, "text": "Wet", "label": None, "labels": None},
        ],
        "notes": [],
    }


def test_every_guess_has_its_flag(inspect):
    flags = "--encoding koi8-r --separator tab --no-header --text-column 2 --text-column 1 "
    flags += "--label-column 3 --id-column 4 --minus-one unlabeled --json"
    result = inspect("да\tнет\t-1\tk\n".encode("koi8-r"), *flags.split())
    assert json.loads(result.stdout)["rows"] == [
        {"id": "k", "text": "нет\nда", "label": None, "labels": None}
    ]


def test_the_summary_shows_the_guesses_and_no_control_characters(inspect):
    output = inspect(b"Comment;Class\n\x1b[2JLate at the post office;post\nWet;\n").stdout
    assert "separated by semicolon" in output
    assert 'Label    "Class"' in output
    assert "2, of which 1 labeled" in output
    assert "\x1b" not in output


def test_a_failure_is_one_message_on_standard_error(inspect):
    result = inspect(b'text,label\n"Late,a\nWet,b\n', "--json")
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.count("\n") == 1
    assert "line 2" in result.stderr


def test_several_classes_are_shown_and_none_differs_from_no_label(inspect):
    content = b"text,label\nLate,a+b\nWet,(none)\nTorn,\n"
    rows = json.loads(inspect(content, "--label-separator", "+", "--json").stdout)["rows"]
    assert [row["labels"] for row in rows] == [["a", "b"], [], None]
    shown = inspect(content, "--label-separator", "+").stdout
    assert "3, of which 2 labeled: 1 with several classes, 1 with none" in shown
    assert "a | b" in shown


def test_several_label_columns_can_be_named(inspect):
    flags = "--multi-label --label-column first --label-column second --json"
    result = inspect(b"text,first,second\nLate,a,b\nWet,b,\n", *flags.split())
    assert [row["labels"] for row in json.loads(result.stdout)["rows"]] == [["a", "b"], ["b"]]
