import random
import re

import pytest

from bot.cards import Card
from bot.engine import commands
from bot.engine.bets import Bet
from bot.engine.chips import CHIP, MAX_BALANCE, MAX_BET
from bot.engine.decide import decide
from bot.engine.fairness import Chance
from bot.engine.hands import Move
from bot.engine.round import legal_moves
from bot.engine.rules import Rules
from bot.engine.score import least_value
from bot.engine.shoe import CARDS
from bot.engine.table import Table
from bot.store.servers import Settings
from bot.store.tables import Player
from bot.ui.buttons import read_id
from bot.ui.images.card_emojis import EMOJI_NAMES, CardEmojis
from bot.ui.table.buttons import table_view
from bot.ui.table.embed import table_embed
from bot.ui.text import length
from tests.stacked import Stacked

PLAYERS = {1: Player(11, "Ann", 900 * CHIP), 2: Player(12, "Bob", 0)}
LOOSE = Rules(
    decks=8, penetration=0, resplit_aces=True, hit_split_aces=True, max_bet=MAX_BET // CHIP
)


def with_art():
    faces = CardEmojis()
    faces.adopt({name: f"<:{name}:{10**19 + n}>" for n, name in enumerate(EMOJI_NAMES)})
    return faces


def played(cards, *moves, **rules):
    """Return Ann's table after a bet of 100 and these moves."""
    chance = Stacked(cards).chance
    bet = commands.PlaceBet(Bet(1, 100 * CHIP), Rules(**rules))
    table = decide(Table(1, 1), bet, 0, chance).table
    for move in moves:
        table = decide(table, commands.Play(1, Move(move), 1, table.version), 0, chance).table
    return table


def says(table, faces=None):
    embed = table_embed(table, PLAYERS, faces or CardEmojis(), Settings())
    return re.sub("[*`]", "", f"{embed.title}\n{embed.description}\n{embed.footer.text}")


def test_a_hand_in_play_shows_all_that_a_decision_needs():
    table = played("A♠ 6♥ 7♦ K♣")
    text = says(table)
    for fact in ("A♠ 7♦", "soft 18", "6♥ ??", "bet 100", "Ann to move", "<t:45:R>"):
        assert fact in text
    assert "308 cards left, shuffle at 78" in text
    assert "6 decks · blackjack pays 3:2 · dealer stands on soft 17" in text
    assert table.next_seal.commitment in text.replace(" ", "")


@pytest.mark.parametrize("faces", [CardEmojis(), with_art()])
def test_the_picture_is_the_same_whatever_the_hole_card(faces):
    one, other = played("9♠ K♥ 7♦ 2♣"), played("9♠ K♥ 7♦ Q♦")
    assert says(one, faces) == says(other._replace(next_seal=one.next_seal), faces)


def test_the_split_hand_to_play_is_marked():
    text = says(played("8♠ 6♥ 8♦ K♣ 3♣ 10♦ 9♠", "split", "double"))
    assert "\nAnn, hand 1 · bet 200 · doubled" in text
    assert "👉 Ann, hand 2 · bet 100" in text


def test_the_result_says_what_the_dealer_drew_and_who_won_what():
    text = says(played("K♠ 6♥ 9♦ K♣ 8♣", "stand"))
    for fact in ("6♥ K♣ 8♣", "24 bust", "drew 8", "Ann +100", "balance 900 chips"):
        assert fact in text


def test_the_last_round_of_a_shoe_says_so():
    assert "shuffle before the next round" in says(played("K♠ 6♥ 9♦ K♣", penetration=0))


def test_card_art_replaces_text_only_when_it_is_whole():
    faces = CardEmojis()
    faces.adopt({"AS": "<:AS:1>"})
    assert "<:" not in says(played("A♠ 6♥ 7♦ K♣"), faces)
    assert re.search(r"\n# <:AS:\d+> <:7D:\d+>", says(played("A♠ 6♥ 7♦ K♣"), with_art()))


async def test_again_never_sits_where_a_move_will():
    def places(table):
        rows = enumerate(table_view(table).to_components())
        return {
            (row, column): read_id(button["custom_id"])[0]
            for row, held in rows
            for column, button in enumerate(held["components"])
        }

    ended = places(played("K♠ 6♥ 9♦ K♣ 8♣", "stand"))
    (again,) = (place for place, action in ended.items() if action == "again")
    for cards in ("8♠ 6♥ 8♦ K♣", "8♠ A♥ 8♦ K♣"):
        assert places(played(cards))[again] not in list(Move)


def crowded(seed):
    """Yield every state of two rounds in which seven seats split and draw all that they can."""
    rng = random.Random(seed)
    pair = rng.choice((1, 2, 3, 10))
    splitting = True

    def draw(shoe, drawn):
        left = [card for card, count in zip(CARDS, shoe.counts, strict=True) if count]
        if drawn in (7, 15):  # the dealer's: no ace, so no blackjack
            return rng.choice([card for card in left if 4 < least_value(card) < 10])
        if splitting or drawn < 15:
            return rng.choice([card for card in left if least_value(card) == pair])
        spare = [card for card in left if least_value(card) != pair]
        return min(spare, key=lambda card: least_value(card) + 2 * rng.random())

    chance, table = Chance(draws=lambda *_: draw), Table(1, 25)
    table = decide(table, commands.Gather(1, LOOSE), 0, chance).table

    def everyone_bets():
        nonlocal table
        for player in range(1, 8):
            bet = Bet(player, MAX_BET - CHIP, MAX_BET - CHIP, MAX_BET - CHIP)
            table = decide(table, commands.PlaceBet(bet, LOOSE), 0, chance).table

    everyone_bets()
    everyone_bets()  # for the second round, which is dealt the moment that the first ends
    while table.live:
        yield table
        box = table.live.awaited[0]
        moves = legal_moves(table.live, box)
        move = next(move for move in (Move.SPLIT, Move.HIT) if move in moves)
        splitting = move is Move.SPLIT and len(box.hands) < 3
        if move is Move.HIT and box.hands[box.active].score == (20, False):
            move = Move.STAND
        play = commands.Play(box.player, move, table.live.number, table.version)
        table = decide(table, play, 0, chance).table
    yield table


@pytest.mark.parametrize("seed", range(8))
def test_a_crowded_table_fits_every_limit_and_shows_every_hand(seed):
    name = ("*" * 32, "😀" * 32, "<@" * 16, "Maximilian Alexander Montgomerie")[seed % 4]
    players = {number: Player(number, name, MAX_BALANCE - 1) for number in range(1, 8)}
    faces, most_hands = with_art(), 0
    for table in crowded(seed):
        embed = table_embed(table, players, faces, Settings(unit="_" * 20))
        fields = [text for field in embed.fields for text in (field.name, field.value)]
        assert length(embed.description) <= 4096
        assert all(length(text) <= 1024 for text in fields)
        text = "\n".join([embed.description, *fields])
        assert length(text + embed.title + embed.footer.text) <= 6000
        cards = re.findall(r"(?:10|[2-9AJQK])(?:[♠♥♦♣]|[SHDC](?=:))", text)
        hands = [hand.cards for box in table.round.boxes for hand in box.hands]
        held = [card for hand in hands for card in hand]
        assert [Card.parse(card) for card in cards[-len(held) :]] == held
        most_hands = max(most_hands, len(hands))
    assert most_hands == 28
