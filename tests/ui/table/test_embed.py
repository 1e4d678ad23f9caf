import random
import re

import pytest

from bot.cards import Card
from bot.casino.tables.live_table import LiveTable
from bot.engine import commands
from bot.engine.bets import Bet
from bot.engine.decide import decide
from bot.engine.fairness import Chance
from bot.engine.hands import Move, least_value
from bot.engine.money import CHIP, MAX_BALANCE, MAX_BET
from bot.engine.round import legal_moves
from bot.engine.rules import Rules
from bot.engine.shoe import CARDS
from bot.engine.table import Table
from bot.store.places import Address
from bot.store.tables import Player
from bot.ui.images.card_emojis import EMOJI_NAMES, CardEmojis
from bot.ui.table.buttons import table_view
from bot.ui.table.embed import table_embed
from bot.ui.text import length
from bot.words import ENGLISH
from tests.stacked import Stacked

PLAYERS = {1: Player(11, "Ann", 900 * CHIP)}
LOOSE = Rules(
    decks=8, penetration=0, resplit_aces=True, hit_split_aces=True, max_bet=MAX_BET // CHIP
)


def with_art():
    faces = CardEmojis()
    faces.adopt({name: f"<:{name}:{10**19 + n}>" for n, name in enumerate(EMOJI_NAMES)})
    return faces


def played(cards, *moves, pairs=0, trio=0, **rules):
    """Return Ann's table after a bet of 100 and these moves."""
    chance = Stacked(cards).chance
    sides = {"pairs": pairs * CHIP, "trio": trio * CHIP}
    bet = commands.PlaceBet(Bet(1, 100 * CHIP, sides), Rules(**rules))
    table = decide(Table(1, 1), bet, 0, chance).table
    for move in moves:
        table = decide(table, commands.Play(1, Move(move), 1, table.version), 0, chance).table
    return table


def at_table(table, players=PLAYERS):
    live = LiveTable(Address(1, 1, table.number))
    live.state, live.players = table, players
    return live


def drawn(table, faces=None):
    return table_embed(at_table(table), faces or CardEmojis(), ENGLISH, unseen=table.overtaken)


def says(table, faces=None):
    embed = drawn(table, faces)
    return re.sub("[*`\ufe0e]", "", f"{embed.title}\n{embed.description}\n{embed.footer.text}")


@pytest.mark.parametrize(
    "table",
    [
        played("A♠ 6♥ 7♦ K♣"),
        played("K♠ 6♥ 9♦ K♣ 8♣", "stand"),
        played("8♠ A♥ 8♦ 2♣", pairs=5, trio=5),
        played("8♠ A♥ 8♦ 2♣", "insure", pairs=5, trio=5),
        played("8♠ A♥ 8♦ 9♣", "insure", "stand", pairs=5, trio=5),
    ],
)
async def test_a_lone_hand_takes_six_lines_and_two_rows_of_four_and_shows_no_clock_or_hash(table):
    assert len(says(table).splitlines()) <= 6
    assert not re.search("<t:|[0-9a-f]{16}", says(table))
    rows = table_view(at_table(table), ENGLISH).to_components()
    assert len(rows) == 2
    assert all(len(row["components"]) <= 4 for row in rows)


@pytest.mark.parametrize("faces", [CardEmojis(), with_art()])
def test_the_picture_is_the_same_whatever_the_hole_card(faces):
    assert says(played("9♠ K♥ 7♦ 2♣"), faces) == says(played("9♠ K♥ 7♦ Q♦"), faces)


def test_the_split_hand_to_play_is_marked_and_a_bust_one_shows_its_loss():
    text = says(played("8♠ 6♥ 8♦ K♣ K♦ 10♦ 9♠", "split", "hit"))
    assert "28 · Hand 1 · -100\n" in text
    assert "17 · Hand 2 👈\n" in text


def test_no_blackjack_is_claimed_only_once_the_dealer_has_looked():
    assert "no blackjack" not in says(played("8♠ A♥ 8♦ K♣"))
    assert "no blackjack" in says(played("8♠ A♥ 8♦ 2♣", "decline"))
    assert "no blackjack" not in says(played("8♠ A♥ 8♦", "decline", peek=False))


def test_insurance_is_lost_only_once_the_dealers_second_card_is_known():
    assert "Insurance: -50" in says(played("8♠ A♥ 8♦ 2♣", "insure"))
    assert "Insured for 50" in says(played("8♠ A♥ 8♦", "insure", peek=False))


def test_a_win_is_gold_a_loss_red_and_a_push_grey():
    rounds = "K♠ 9♥ K♦ K♣", "K♠ K♥ 9♦ K♣", "K♠ K♥ K♦ K♣"
    colours = [drawn(played(cards, "stand")).colour.value for cards in rounds]
    assert colours == [0xF1C40F, 0xC0392B, 0x95A5A6]


def test_a_win_that_side_bets_cancel_is_no_push():
    text = says(played("K♠ 9♥ Q♦ K♣", "stand", pairs=100))
    assert "Broke even\nMain bet: +100 · Perfect Pairs: -100" in text


def test_the_last_round_of_a_shoe_says_so():
    assert "shuffle next" in says(played("K♠ 6♥ 9♦ K♣ 8♣", "stand", penetration=0))


def test_card_art_replaces_text_only_when_it_is_whole():
    faces = CardEmojis()
    faces.adopt({"AS": "<:AS:1>"})
    assert "<:" not in says(played("A♠ 6♥ 7♦ K♣"), faces)
    assert re.search(r"\n# <:AS:\d+> <:7D:\d+>", says(played("A♠ 6♥ 7♦ K♣"), with_art()))


def test_black_suits_ask_to_be_drawn_as_text_and_not_as_black_emojis():
    assert "`A♠\ufe0e` `7♣\ufe0e`" in drawn(played("A♠ 6♥ 7♣ K♣")).description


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
            bet = Bet(player, MAX_BET - CHIP, dict.fromkeys(("pairs", "trio"), MAX_BET - CHIP))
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
        embed = table_embed(at_table(table, players), faces, ENGLISH, unseen=table.overtaken)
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
