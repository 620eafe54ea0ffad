"""Why a text got its class: its neighbours, its words, and bridges through the background."""
