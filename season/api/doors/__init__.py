"""What only the command line and the server need. Unlike the names in `season`, none of it is promised."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
