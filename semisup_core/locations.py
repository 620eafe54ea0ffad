"""Where the app's own files and the user's projects are."""

import os
from pathlib import Path

from platformdirs import user_data_path

_PACKAGE = Path(__file__).parent
# A wheel carries the app inside the package; in a clone it stands beside it.
APP_FOLDER = _PACKAGE / "_app" if (_PACKAGE / "_app").is_dir() else _PACKAGE.parent
PROJECTS_VARIABLE = "SEMISUP_PROJECTS"
SERVING_PORT = 8000
JOIN_PATH = "/join/"
TEAM_VARIABLE = "SEMISUP_TEAM_URL"
"""How `semisup app --team` tells its pages that there is a team, and at what address."""
DEMO_VARIABLE = "SEMISUP_DEMO"
VISITOR_COOKIE = "semisup_visitor"


def is_demo() -> bool:
    return os.environ.get(DEMO_VARIABLE, "").strip().lower() not in ("", "0", "false", "no", "off")


def projects_folder() -> Path:
    chosen = os.environ.get(PROJECTS_VARIABLE)
    return Path(chosen) if chosen else user_data_path("semisup", appauthor=False) / "projects"
