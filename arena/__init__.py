"""Play, tune and prove tic-tac-toe players on boards of 2 to 4 dimensions."""

import lazy_loader

__version__ = "1.0.0"

# The public names are in __init__.pyi. Each is loaded on first use, so `arena --help` is quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
