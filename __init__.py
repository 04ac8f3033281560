"""Forecasts and simulations for participatory budgeting. See docs/python-api.md.

Each name is imported when it is first used, so that `import ballotcast` loads no numerical library.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
