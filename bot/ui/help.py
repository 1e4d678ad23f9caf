"""`/blackjack help`: the game for someone who has never played."""

import discord

from bot.engine.rules import Rules
from bot.ui.picture import FELT


def help_embed(rules: Rules) -> discord.Embed:
    bet = min(max(100, rules.min_bet), rules.max_bet)
    sections = {
        "Counting": "- 2 to 10 count as they say. J, Q and K count 10.\n"
        "- An ace counts 11, or 1 if 11 would take you over. With an 11 in it a hand is "
        "**soft**: `A♠` `6♦` is soft 17, and one more card can't bust it.\n"
        f"- An ace and a ten as your first cards are **blackjack**, which pays "
        f"{rules.blackjack_pays}.",
        "A round": "1. You bet, get two cards, and see one of the dealer's.\n"
        "2. You make your moves. Go over 21 and you **bust**, and lose.\n"
        "3. The dealer must draw until 17 or more.\n"
        "4. Beat the dealer, or see them bust, and you win as much as you bet. "
        "A tie, or **push**, returns your bet.",
        "Your moves": "- **Hit**: take a card.\n"
        "- **Stand**: keep what you have.\n"
        "- **Double**: double your bet for exactly one more card.\n"
        "- **Split**: make two hands of a pair, with a second bet.\n"
        "- **Surrender**: give up at once, for half your bet back.\n"
        "- **Insurance**, under an ace: a side bet that the dealer has blackjack. Rarely worth it.",
        "A first strategy": "Hit on 11 or less. Stand on hard 17 or more. In between, stand if the "
        "dealer shows 2 to 6, and hit if not. **Hint** gives the exact best move, and **Review** "
        "goes over a round afterwards.",
        "With friends": "`/blackjack table` opens a table that waits for them. Anyone can press "
        "**Bet** on any table to join its next round.",
        "More commands": "`daily` free chips · `balance` · `give` · `rules` and a strategy chart · "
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
