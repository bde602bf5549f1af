"""0.1.0's assumptions were constants. They are now switches, and these are their defaults."""

from combotui.formats._assumptions import Assumptions

globals().update({name.upper(): on for name, on in Assumptions()})
LENT_MULT_KEPT_BACK = 0.0
