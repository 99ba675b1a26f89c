"""Grand Line: schedule a season, replay its history and query its standings.

`__init__.pyi` lists the whole public API. Each name is imported on first use, so `import season` costs nothing.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
