"""An engine for the board game Risk. The public names are listed in __init__.pyi."""

import lazy_loader

# Names load on first use, so that a short command does not wait for numpy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
