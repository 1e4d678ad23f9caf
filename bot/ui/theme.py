"""The colours of the stripe down an embed's side."""

FELT = 0x1F8B4C  # a round in play, and every screen that is not a result
WON = 0xF1C40F
LOST = 0xC0392B
EVEN = 0x95A5A6
# In place of FELT, by the number that is stored for a player. None looks like a result's colour.
TABLE_COLOURS = FELT, 0x2E86F0, 0xF57C1F, 0x9B51E0, 0xFF6FB5
