"""A stored mistake in words."""

from bot.coach.mistakes import Mistake
from bot.engine.names import move_name
from bot.words import Message, msg, msg_in


def mistake_sentence(mistake: Mistake) -> Message:
    ace = msg_in("against …, the dealer's card", "an ace")
    values = {
        "move": move_name(mistake.move),
        "total": mistake.total,
        "upcard": ace if mistake.upcard == 1 else mistake.upcard,
        "best": move_name(mistake.best),
    }
    match mistake.hand, mistake.total:
        case "hard", _:
            return msg("{move} on hard {total} against {upcard}, where {best} was better", **values)
        case "soft", _:
            return msg("{move} on soft {total} against {upcard}, where {best} was better", **values)
        case "pair", 1:
            return msg(
                "{move} on a pair of aces against {upcard}, where {best} was better", **values
            )
        case "pair", _:
            return msg(
                "{move} on a pair of {total}s against {upcard}, where {best} was better", **values
            )
    return msg("{move} against an ace, where {best} was better", **values)
