"""The app, for `streamlit run app.py`. The command `semisup app` runs the same."""

from importlib import import_module

import streamlit as st


def show() -> None:
    import_module("pages.frame").show_app()  # Its components need a server that is running.


if __name__ == "__main__":  # As `AppTest` runs it.
    show()
else:
    # Given a script, Streamlit would take `pages/` for its own, and call a screen not found.
    app = st.App(show)
