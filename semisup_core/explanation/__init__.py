"""Why a text got its class."""
