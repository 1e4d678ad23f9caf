"""The colours of the stripe down an embed's side."""

FELT = 0x1F8B4C  # a round in play, and every screen that is not a result
WON = 0xF1C40F
LOST = 0xC0392B
EVEN = 0x95A5A6
