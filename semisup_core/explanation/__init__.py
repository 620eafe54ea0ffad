"""Why a text got its answer."""
