"""A terminal planning assistant for Combolands."""

from combotui.compat import finder as _finder

_finder.install()
