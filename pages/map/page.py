"""The map screen."""

from pages.common.session import project_with_texts

project_with_texts()
