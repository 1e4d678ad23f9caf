"""`/blackjack help`: the game for someone who has never played."""

import discord

from bot.engine.rules import Rules
from bot.ui.text import counted
from bot.ui.theme import FELT


def help_embed(rules: Rules) -> discord.Embed:
    bet = min(max(100, rules.min_bet), rules.max_bet)
    surrender = "- **Surrender**: give up at once, for half your bet back.\n" * rules.surrender
    split = "- **Split**: make two hands of a pair, with a second bet.\n" * (rules.max_hands > 1)
    sides = (
        "\nSide bets are optional long shots on your first cards: see `rules`." * rules.side_bets
    )
    hint = "**Hint** gives the exact best move, and " * rules.hints
    sections = {
        "Counting": "- 2 to 10 count as they say. J, Q and K count 10.\n"
        "- An ace counts 11, or 1 if 11 would take you over. With an 11 in it a hand is "
        "**soft**: `A♠` `6♦` is soft 17, and one more card can't bust it.\n"
        f"- An ace and a card worth 10 as your first two are **blackjack**, which pays "
        f"{rules.blackjack_pays}.",
        "A round": "1. You bet, get two cards, and see one of the dealer's.\n"
        "2. You make your moves with the buttons. Go over 21 and you **bust**, and lose. "
        f"After {counted(rules.turn_seconds, 'second')} without a move, your hand stands.\n"
        "3. The dealer must draw until 17 or more.\n"
        "4. Beat the dealer, or see them bust, and you win as much as you bet. "
        "A tie, or **push**, returns your bet.",
        "Your moves": "- **Hit**: take a card.\n"
        "- **Stand**: keep what you have.\n"
        "- **Double**: double your bet for exactly one more card.\n"
        f"{split}{surrender}"
        "- **Insurance**, when the dealer shows an ace: half your bet again, which pays 2:1 if "
        f"they have blackjack. Rarely worth it.{sides}",
        "A first strategy": "- Hard hands: hit 11 or less, and stand on 17 or more. On 12 to 16, "
        "stand if the dealer shows 2 to 6, and hit if not.\n"
        "- Soft hands: hit 17 or less, and stand on 18 or more.\n"
        f"- {hint}**Review** goes over a round afterwards.",
        "With friends": "Anyone can press **Bet** on any table to join its next round. If you "
        "have no seat, `/blackjack table` opens a table that waits for them.",
        "More commands": "After `/blackjack`: `daily` free chips · `balance` · `give` · "
        "`rules` and a strategy chart · "
        "`leaderboard` · `stats` · `history` · `verify` that a round was fair · `leave` · "
        "`break` to lock yourself out · `mydata`",
    }
    embed = discord.Embed(
        title="How to play blackjack",
        description="Get closer to **21** than the dealer, without going over.\n"
        f"Start with `/blackjack play bet:{bet}`.",
        colour=FELT,
    )
    for name, text in sections.items():
        embed.add_field(name=name, value=text, inline=False)
    return embed.set_footer(text="Chips are for play. They can't be bought or cashed out.")
