"""`semisup explain`: why a text gets its class."""

import json

import click

from semisup_core.cli.corpora import Corpora, corpora_options, method_option
from semisup_core.cli.inspect import printable


@click.command()
@click.argument("text")
@corpora_options
@method_option
@click.option("--class", "name", metavar="NAME", help="With several classes, the one to explain.")
@click.option("--json", "as_json", is_flag=True, help="Print the explanation as JSON.")
def explain(text: str, corpora: Corpora, method: str, name: str | None, as_json: bool) -> None:
    """Show why a text gets its class, and what the background changes."""
    from semisup_core.cli.explanation_lines import lines_of
    from semisup_core.explanation.explaining import check_text
    from semisup_core.explanation.explanation import Explanation

    check_text(text)
    with corpora.opened() as workspace:
        explanation = Explanation.of(workspace, method, text, name)
    if as_json:
        click.echo(json.dumps(explanation.facts(), indent=2))
    else:
        click.echo("\n".join(map(printable, lines_of(explanation))))
