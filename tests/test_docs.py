"""The manual's examples run, its links lead somewhere, and it leaves no flag out."""

import re
import shlex
import shutil
from pathlib import Path

import pandas as pd
import pytest
from click.testing import CliRunner

import semisup_core
from semisup_core.cli import COMMANDS, semisup

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
MANUAL = "\n".join(page.read_text("utf-8") for page in PAGES)


def examples(page):
    """Python blocks whole, and each command of the blocks that are not marked as mere text."""
    for language, block in re.findall(
        r"^```(\w*)\n(.*?)^```", page.read_text("utf-8"), re.S | re.M
    ):
        if language == "python":
            yield block
        elif language != "text":
            lines = block.replace("\\\n", "").splitlines()
            yield from (
                shlex.split(x, comments=True)[1:] for x in lines if x.startswith("semisup ")
            )


@pytest.fixture
def users_folder(tmp_path, monkeypatch, veterinary):
    """The files that the examples name."""
    folder = shutil.copytree(ROOT / "sample_data" / "veterinary", tmp_path / "work")
    monkeypatch.chdir(folder)
    titles = pd.read_csv("labeled.csv")
    titles.set_axis(["Subject", "Label"], axis=1).assign(Body="Hello").to_csv("tickets.csv")
    support = pd.read_csv("answers.csv").set_axis(["body", "answer"], axis=1)
    support.assign(
        ticket=1000 + support.index,
        region=support.index.map(lambda number: ("North", "South")[number % 2]),
        opened=pd.date_range("2025-01-01", periods=len(support), freq="4h"),
    ).to_csv("support.csv", index=False)
    titles[["text"]].to_csv("march.csv", index=False)
    titles[["text"]].to_excel("april.xlsx", index=False)
    semisup_core.Project(veterinary).train("baseline").save("tickets.semisup")


@pytest.mark.parametrize("page", [p for p in PAGES if any(examples(p))], ids=lambda p: p.name)
def test_the_examples_run(page, users_folder):
    for example in examples(page):
        if isinstance(example, str):
            exec(example, {})
        else:
            result = CliRunner().invoke(semisup, example, catch_exceptions=False)
            assert result.exit_code == 0 and result.stdout, (example, result.stderr)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
    ):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8").lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_every_command_flag_and_public_name_is_documented():
    commands = [semisup.get_command(None, name) for name in COMMANDS]
    flags = {flag for command in commands for option in command.params for flag in option.opts}
    names = [
        *(f"semisup {name}" for name in COMMANDS),
        *(flag for flag in flags if flag.startswith("--")),
        *semisup_core.__all__,
        *(name for name in vars(semisup_core.Project) if not name.startswith("_")),
    ]
    assert [name for name in names if name not in MANUAL] == []
