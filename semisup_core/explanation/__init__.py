"""Why a text got its class."""

from semisup_core.explanation.explaining import refuse_open_check
