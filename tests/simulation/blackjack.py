"""Blackjack, written a second time. It reads the log's JSON and imports nothing from the bot."""

from dataclasses import dataclass

from tests.simulation.failure import require

_RANKS = "A23456789TJQK"


def value(card):
    return min(_RANKS.index(card[0]) + 1, 10)


def total(cards):
    low = sum(map(value, cards))
    return low + 10 if low <= 11 and any(card[0] == "A" for card in cards) else low


def is_soft(cards):
    return total(cards) != sum(map(value, cards))


def pairs_pay(first, second):
    if first[0] != second[0]:
        return -1
    return 25 if first == second else 12 if (first[1] in "HD") == (second[1] in "HD") else 6


def trio_pays(cards):
    ranks = "".join(sorted((card[0] for card in cards), key=_RANKS.index))
    flush = len({card[1] for card in cards}) == 1
    if len(set(ranks)) == 1:
        return 100 if flush else 30
    if ranks in _RANKS or ranks == "AQK":
        return 40 if flush else 10
    return 5 if flush else -1


@dataclass
class Hand:
    cards: list
    stake: int
    closed_by: str = ""


@dataclass
class Box:
    bet: dict
    first_cards: list
    hands: list
    decided_at: int  # the time, and then the event, at which its player last acted or got a card
    decided_in: int
    insurance: int | None = None

    @property
    def natural(self):
        return len(self.hands) == 1 and total(self.first_cards) == 21

    @property
    def staked(self):
        sides = self.bet.get("pairs", 0) + self.bet.get("trio", 0)
        return sum(hand.stake for hand in self.hands) + sides + (self.insurance or 0)


class Round:
    def __init__(self, dealt, rules, seq):
        cards, seats = dealt["cards"].split(), len(dealt["bets"])
        require(("hole" in dealt) == rules["peek"], "a hole card goes with the peek", dealt)
        self.number, self.rules = dealt["round"], rules
        self.dealer = [cards[seats]] + ([dealt["hole"]] if rules["peek"] else [])
        self.boxes, self.dealer_done = {}, False
        for place, bet in enumerate(dealt["bets"]):
            own = [cards[place], cards[seats + 1 + place]]
            hands = [Hand(list(own), bet["main"])]
            self.boxes[bet["player"]] = Box(bet, own, hands, dealt["at"], seq)

    def move(self, event, seq):
        """Make a move, and return what it costs."""
        box, move = self.boxes[event["player"]], event["move"]
        require(move in self._moves(box), "only legal moves are made", event, box)
        if self.rules["pace"] == "turns":
            first = next(other for other in self.boxes.values() if self._moves(other))
            require(box is first, "seats play in turn", event)
        before, hand = box.staked, self._open_hand(box)
        box.decided_at, box.decided_in = event["at"], seq
        if move in ("insure", "decline"):
            box.insurance = box.bet["main"] // 2 if move == "insure" else 0
        elif move == "split":
            place = next(at for at, other in enumerate(box.hands) if other is hand)
            box.hands.insert(place + 1, Hand([hand.cards.pop()], hand.stake))
        else:
            hand.cards += [event["card"]] if move in ("hit", "double") else []
            hand.stake *= 2 if move == "double" else 1
            hand.closed_by = "" if move == "hit" else move
        return box.staked - before

    def second_card(self, event, seq):
        box = self.boxes[event["player"]]
        hand = self._open_hand(box)
        require(hand and len(hand.cards) == 1, "only a split hand is given a card", event)
        hand.cards.append(event["card"])
        box.decided_in = seq

    def dealer_plays(self, cards):
        require(not any(map(self._moves, self.boxes.values())), "the dealer plays last", self.boxes)
        for card in cards:
            require(self._dealer_draws(), "the dealer stands by the rules", self.dealer, cards)
            self.dealer.append(card)
        require(not self._dealer_draws(), "the dealer draws by the rules", self.dealer)
        self.dealer_done = True

    def settle(self, player):
        """Take a box off the table, and return its stake and its net result."""
        require(self.dealer_done and player in self.boxes, "a stake is settled once", player)
        box = self.boxes.pop(player)
        net = sum(self._result(box, hand) for hand in box.hands)
        net += (box.insurance or 0) * (2 if self._dealer_natural() else -1)
        net += box.bet.get("pairs", 0) * pairs_pay(*box.first_cards)
        net += box.bet.get("trio", 0) * trio_pays([*box.first_cards, self.dealer[0]])
        return box.staked, net

    def _dealer_natural(self):
        return len(self.dealer) == 2 and total(self.dealer) == 21

    def _moves(self, box):
        if self.dealer[0][0] == "A" and any(b.insurance is None for b in self.boxes.values()):
            return {"insure", "decline"} if box.insurance is None else set()
        hand = self._open_hand(box)
        return self._hand_moves(box, hand) if hand and not self._dealer_natural() else set()

    def _open_hand(self, box):
        return next((h for h in box.hands if len(h.cards) == 1 or self._hand_moves(box, h)), None)

    def _hand_moves(self, box, hand):
        rules, cards, split = self.rules, hand.cards, len(box.hands) > 1
        if hand.closed_by or total(cards) >= 21:
            return set()
        aces, two = split and cards[0][0] == "A", len(cards) == 2
        lowest = {"any": None, "9-11": 9, "10-11": 10}[rules["double_on"]]
        allowed = {
            "hit": not aces or rules["hit_split_aces"],
            "double": two
            and not aces
            and (not split or rules["double_after_split"])
            and (not lowest or (not is_soft(cards) and lowest <= total(cards) <= 11)),
            "split": two
            and value(cards[0]) == value(cards[1])
            and len(box.hands) < rules["max_hands"]
            and (not aces or rules["resplit_aces"]),
            "surrender": two and not split and rules["surrender"],
        }
        moves = {move for move, may in allowed.items() if may}
        return moves and moves | {"stand"}

    def _dealer_draws(self):
        hands = [(box, hand) for box in self.boxes.values() for hand in box.hands]
        if any(
            not box.natural and hand.closed_by != "surrender" and total(hand.cards) <= 21
            for box, hand in hands
        ):
            soft_17 = total(self.dealer) == 17 and is_soft(self.dealer)
            return total(self.dealer) < 17 or (soft_17 and self.rules["hit_soft_17"])
        return (
            len(self.dealer) == 1
            and value(self.dealer[0]) in (1, 10)
            and any(b.natural or b.insurance or h.closed_by == "surrender" for b, h in hands)
        )

    def _result(self, box, hand):
        if self._dealer_natural():
            return 0 if box.natural else -hand.stake
        if box.natural:
            wins, to = map(int, self.rules["blackjack_pays"].split(":"))
            return hand.stake * wins // to
        if hand.closed_by == "surrender":
            return -hand.stake // 2
        mine, theirs = total(hand.cards), total(self.dealer)
        if mine > 21 or mine < theirs <= 21:
            return -hand.stake
        return 0 if mine == theirs else hand.stake
