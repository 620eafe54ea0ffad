"""`python -m semisup_core` is the `semisup` command."""

from semisup_core.cli import main

main()
