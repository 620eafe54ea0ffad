import pandas as pd
from click.testing import CliRunner

from semisup_core import Project
from semisup_core.cli import semisup


def test_a_blank_set_of_classes_in_a_test_file_is_no_evidence(tmp_path, tickets):
    project = Project.create(tmp_path / "p", multi_label=True)
    texts, labels = tickets(30)
    project.add(texts, "labeled", [[label] for label in labels])
    test = pd.DataFrame(dict(zip(["text", "label"], tickets(30, seed=1), strict=True)))
    test.loc[10:, "label"] = ""
    test.to_csv(tmp_path / "blanks.csv", index=False)
    test[:10].to_csv(tmp_path / "answered.csv", index=False)

    estimates, outputs = [], []
    for path in (tmp_path / "blanks.csv", tmp_path / "answered.csv"):
        assert len(project.add(path, "test")) == len(pd.read_csv(path))
        estimates.append(project.estimate())
        project.remove_file(project.files().index[-1])
        flags = [f"--test={path}", "--multi-label", "--budget=3", "--json"]
        outputs.append(CliRunner().invoke(semisup, ["simulate", str(path), *flags]))
    assert estimates[0] == estimates[1]
    assert estimates[0].n == 10
    assert '"n": 7' in outputs[0].stdout  # The three that were taught are not scored.
    assert "not scored: 20" in outputs[0].stderr
