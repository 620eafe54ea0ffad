import json

import pandas as pd
import pytest
from click.testing import CliRunner

from semisup_core.cli import semisup


@pytest.fixture
def review(tmp_path, tickets):
    rows = pd.DataFrame({"text": tickets(150)[0], "included": [1] * 8 + [0] * 142})
    rows.loc[:7, "text"] += " overdraft fee disputed"
    rows.to_csv(tmp_path / "review.csv", index=False)
    return str(tmp_path / "review.csv")


def test_it_replays_a_review(review):
    result = CliRunner().invoke(semisup, ["simulate", review, "--find", "1", "--json"])
    replay = json.loads(result.stdout)
    assert (replay["n_records"], replay["n_relevant"], replay["recall_at_stop"]) == (150, 8, 1)
    assert replay["reads_to_target"] == replay["finds"][-1] <= 22
    assert replay["work_saved"] == pytest.approx(0.95 - replay["finds"][-1] / 150)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--find", "yes"], 'Its classes are "0", "1"'),
        (["--find", "1", "--budget", "5"], "Leave out"),
        ([], "or --find CLASS"),
    ],
)
def test_a_wrong_request_says_what_to_do(review, flags, message):
    result = CliRunner().invoke(semisup, ["simulate", review, *flags])
    assert result.exit_code and message in f"{result.stderr}{result.exception}"
