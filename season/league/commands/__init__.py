"""Use cases: load, act, save. A command never commits; the runner does."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
