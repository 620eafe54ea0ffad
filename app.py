"""The app, for `streamlit run app.py`. The command `semisup app` runs the same."""

import streamlit as st

from semisup_core.serving.app_server import RECEPTION, lifespan, show_app

if __name__ == "__main__":  # As `AppTest` runs it.
    show_app()
else:
    # Given a script, Streamlit would take `pages/` for its own, and call a screen not found.
    app = st.App(show_app, lifespan=lifespan, middleware=[RECEPTION])
