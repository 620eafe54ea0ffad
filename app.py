"""The app, for `streamlit run app.py`. The command `semisup app` runs the same."""

from pages.frame import show_app

show_app()
