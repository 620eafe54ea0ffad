"""Projects, and the commands that change them."""

from semisup_core.runtime.live import Live
from semisup_core.store.state import NONE_APPLIES, State
