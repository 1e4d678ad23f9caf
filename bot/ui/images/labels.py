"""Labels that the strategy chart and the mastery chart share."""


def card_label(value: int) -> str:
    return "A" if value == 1 else str(value)
