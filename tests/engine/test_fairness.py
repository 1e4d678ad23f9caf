"""docs/fairness.md against the engine. The verifier here uses that page and nothing from `bot`."""

import hashlib
import hmac
import json
import re
from collections import Counter
from dataclasses import fields
from itertools import count, permutations
from pathlib import Path
from statistics import NormalDist
from typing import get_args

import pytest

from bot.cli import main
from bot.engine import codec
from bot.engine.bets import Bet
from bot.engine.events import Event
from bot.engine.fairness import Chance, Seal, committed_draws, hash_seed, pick
from bot.engine.rules import Rules
from bot.engine.shoe import CARDS, Shoe
from bot.engine.side_bets import SIDE_BETS
from tests.engine.game import cards, wandered

PAGE = Path(__file__).parents[2] / "docs/fairness.md"
ORDER = [rank + suit for suit in "SHDC" for rank in "A23456789TJQK"]
HASHED = (
    *("bet_seconds", "blackjack_pays", "decks", "double_after_split", "double_on", "hints"),
    *("hit_soft_17", "hit_split_aces", "max_bet", "max_hands", "min_bet", "pace", "peek"),
    *("penetration", "resplit_aces", "seats", "side_bets", "surrender", "tables", "turn_seconds"),
)
SEALED = (
    *("decks", "double_after_split", "double_on", "hit_soft_17", "hit_split_aces", "max_hands"),
    *("pace", "peek", "resplit_aces", "surrender"),
)


def digest(*texts):
    parts = [str(text).encode() for text in texts]
    return hashlib.sha256(b"".join(len(p).to_bytes(4, "big") + p for p in parts)).digest()


def rules_text(rules, keys):
    return ",".join(f"{key}={json.dumps(rules[key])}".replace('"', "") for key in keys)


def lay_out(counts):
    return [card for card, copies in zip(ORDER, counts, strict=True) for _ in range(int(copies))]


def context_of(where, rules, committed, dealt, secret):
    commitment, head = committed["commitment"], (*where, dealt["round"], secret)
    if committed.get("scheme", 1) == 1:
        assert digest("cutcard-commit-1", *head).hex() == commitment
        bets = [bet.get(key, "") for bet in dealt["bets"] for key in ("interaction", "seed")]
        return digest("cutcard-draw-1", commitment, rules_text(rules, HASHED), dealt["shoe"], *bets)
    sealed = digest("cutcard-seal-2", *head, rules_text(rules, SEALED), dealt["shoe"])
    assert sealed.hex() == commitment
    seeds = {bet["seed"] for bet in dealt["bets"] if "seed" in bet}
    return digest("cutcard-draw-2", commitment, *sorted(seeds))


def check_round(where, rules, committed, dealt, seen, secret):
    """Return the context, each draw, and the cards left (None after a refill)."""
    context = context_of(where, rules, committed, dealt, secret)
    left, draws, refilled = lay_out(dealt["shoe"]), [], False
    for n, card in enumerate(seen):
        size = len(left)
        for attempt in count():
            message = context + n.to_bytes(4, "big") + attempt.to_bytes(4, "big")
            x = int(hmac.new(bytes.fromhex(secret), message, "sha256").hexdigest()[:16], 16)
            if x < 2**64 - 2**64 % size:
                break
        assert left.pop(x % size) == card
        draws.append(f"| {n} | {x:016x} | {size} | {x % size} | {card} |")
        if not left:
            out, refilled = seen[: n + 1], True
            left = lay_out([max(rules["decks"] - out.count(c), 0) for c in ORDER]) or ORDER[:]
    return context, draws, None if refilled else left


def check_log(where, lines, whole=True):
    commitments, left, playing, checked = {}, None, None, []
    for event in lines:
        if "rules" in event:
            rules = event["rules"]
        elif event["type"] == "committed":
            commitments[event["round"]] = event
        elif event["type"] == "dealt":
            cut = 52 * rules["decks"] * (100 - rules["penetration"]) // 100
            if not left or playing["decks"] != rules["decks"] or len(left) <= cut:
                left = lay_out([rules["decks"]] * 52)
            assert lay_out(event["shoe"]) == left or not whole
            dealt, playing, seen = event, rules, f"{event['cards']} {event.get('hole', '')}".split()
        elif event["type"] == "round_ended":
            commitment = commitments[dealt["round"]]
            checked.append(check_round(where, playing, commitment, dealt, seen, event["secret"]))
            left = checked[-1][2]
        elif "card" in event or "cards" in event:
            seen += event.get("card", event.get("cards")).split()
    return checked


@pytest.fixture
def page():
    return PAGE.read_text(encoding="utf-8")


@pytest.mark.parametrize(("place", "keys"), [(0, SEALED), (1, HASHED)])
def test_the_pages_vectors(page, tmp_path, place, keys):
    text = re.findall(r"```json\n(.+?)```", page, re.DOTALL)[place]
    example = json.loads(text)
    where = example["channel"], example["table"]
    [(context, draws, _)] = check_log(where, example["events"], whole=False)
    assert f"\n{rules_text(example['events'][0]['rules'], keys)}\n{context.hex()}\n" in page
    assert "|\n" + "\n".join(draws) + "\n\n" in page + "\n"
    seed = example["events"][2]["bet"]["seed"]
    assert seed == hashlib.sha256(b"lucky").hexdigest() == hash_seed("lucky")
    (tmp_path / "round.json").write_text(text)
    assert main(["verify", str(tmp_path / "round.json")]) == 0


def test_the_page_names_every_event_and_field(page):
    rows = dict(re.findall(r"^\| `(\w+)` \| ([^|]+) \| [^|]+ \|$", page, re.MULTILINE))
    private = ("committed", "secret"), ("moved", "could_pay")
    for kind in get_args(Event):
        name = codec._NAMES[kind]
        public = [f.name for f in fields(kind) if (name, f.name) not in private]
        assert re.findall(r"\w+", rows[name]) == public
    of_a_bet = {field.name for field in fields(Bet)} - {"sides"} | set(SIDE_BETS)
    assert all(f"`{key}`" in page for key in of_a_bet)


def test_the_second_verifier_agrees_with_random_play_through_refills():
    checked = []
    for seed in range(8):
        lines = json.loads(json.dumps(wandered(seed, 400).export()))
        checked += check_log((lines[0]["channel"], 1), lines)
    assert len(checked) > 150
    assert any(left is None for _, _, left in checked)


def test_numbers_that_would_favour_low_positions_are_passed_over():
    limit = 2**64 - 16  # the largest multiple of 52
    assert pick([limit - 1], 52) == 51
    assert pick([limit, 2**64 - 1, 55], 52) == 3


def test_real_secrets_are_new_each_time():
    secrets = {Chance().new_secret() for _ in range(100)}
    assert (len(secrets), set(map(len, secrets))) == (100, {32})


def dealt_from(shoe, depth, secret=0, seed=""):
    seal = Seal(1, "0" * 64, secret.to_bytes(32))
    draw = committed_draws(seal, Rules(), shoe, [Bet(1, 500, seed=seed)])
    drawn = ()
    for number in range(depth):
        drawn += (draw(shoe.without(*drawn), number),)
    return drawn


def is_likely(seen, weights):
    """Say whether Pearson's chi-squared lies in its central 99.8%, after Wilson and Hilferty."""
    scale, free = seen.total() / sum(weights.values()), len(weights) - 1
    chi2 = sum((seen[key] - w * scale) ** 2 / (w * scale) for key, w in weights.items())
    spread = 2 / (9 * free)
    tail = NormalDist(1 - spread, spread**0.5).cdf((chi2 / free) ** (1 / 3))
    return seen.keys() <= weights.keys() and 0.001 < tail < 0.999


def test_each_card_is_as_likely_as_its_share_of_the_shoe():
    shoe = Shoe(tuple(place % 7 for place in range(52)))
    shares = {card: left for card, left in zip(CARDS, shoe.counts, strict=True) if left}
    deals = [dealt_from(shoe, 3, secret=secret) for secret in range(10_000)]
    for number in range(3):
        seen = Counter(deal[number] for deal in deals)
        assert is_likely(seen, shares)
        assert not is_likely(seen, {card: left + 0.5 for card, left in shares.items()})


def test_under_one_secret_a_players_seed_makes_every_order_equally_likely():
    four = cards("A♠ 7♥ 7♦ K♣")
    shoe = Shoe.of(four)
    seen = Counter(dealt_from(shoe, 4, seed=str(n)) for n in range(4800))
    assert is_likely(seen, dict.fromkeys(permutations(four), 1))
