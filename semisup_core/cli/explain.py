"""`semisup explain`: why a text gets its class."""

import json
from typing import TYPE_CHECKING

import click

from semisup_core.cli import printable
from semisup_core.cli.corpora import Corpora, corpora_options, method_option
from semisup_core.documents import Document
from semisup_core.errors import SemisupError

if TYPE_CHECKING:
    from semisup_core.runtime.workspace import Workspace


@click.command()
@click.argument("text")
@corpora_options
@method_option
@click.option("--class", "name", metavar="NAME", help="With several classes, the one to explain.")
@click.option("--json", "as_json", is_flag=True, help="Print the explanation as JSON.")
def explain(text: str, corpora: Corpora, method: str, name: str | None, as_json: bool) -> None:
    """Show why a text gets its class, and what the background changes.

    Where rows have features, TEXT is a document's id or a row as a JSON object.
    """
    from semisup_core.cli.explanation_lines import lines_of
    from semisup_core.explanation.explaining import check_text
    from semisup_core.explanation.explanation import Explanation

    check_text(text)
    with corpora.opened() as workspace:
        explanation = Explanation.of(workspace, method, _document(workspace, text), name)
    if as_json:
        click.echo(json.dumps(explanation.facts(), indent=2))
    else:
        click.echo("\n".join(map(printable, lines_of(explanation))))


def _document(workspace: "Workspace", typed: str) -> Document:
    from semisup_core.explanation.explaining import refuse_open_check
    from semisup_core.importing.suitability import project_inputs
    from semisup_core.models.model import documents_in
    from semisup_core.reporting.packaging import text_columns_of

    inputs, state = project_inputs(workspace.imports()), workspace.state()
    if not inputs or not inputs.names:
        return typed
    try:
        row = json.loads(typed)
    except ValueError:
        row = None
    if isinstance(row, int):
        refuse_open_check(state, document := state.corpus.texts[state.corpus.example_position(row)])
        return document
    if not isinstance(row, dict):
        raise SemisupError(
            f"These rows have {inputs.in_words}. Give a document's id, or a row as a JSON object."
        )
    return documents_in([row], inputs, text_columns_of(workspace))[0]
