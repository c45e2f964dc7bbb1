"""Which release of Pathloom this is."""

from importlib.metadata import version

__version__ = version("pathloom")
