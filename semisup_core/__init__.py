"""Semisup: the best text classifier from the fewest labels.

`__init__.pyi` lists the public surface. Everything else in the package may change.
"""

from lazy_loader import attach_stub

__version__ = "1.0.0"

# Each name is imported on first use, so that `semisup --help` loads no numerical library.
__getattr__, __dir__, __all__ = attach_stub(__name__, __file__)
