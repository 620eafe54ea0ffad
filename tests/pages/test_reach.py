import ast
from pathlib import Path

PAGES = Path(__file__).parents[2] / "pages"


def test_no_page_reaches_through_the_workspace():
    """The import rules can't see attributes, and a workspace's calls block and can write."""
    reaching = {
        f"{path.relative_to(PAGES)}:{node.lineno}"
        for path in PAGES.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Attribute) and node.attr.lstrip("_") == "workspace"
    }
    assert reaching == set()
