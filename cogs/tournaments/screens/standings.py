"""A tournament's announcement and standings, its podium, and past winners."""

from collections.abc import Sequence

import discord
from discord import ButtonStyle

from bot.casino.role_trouble import RoleTrouble
from bot.engine import CHIP, chips
from bot.ui.buttons import Button, button
from bot.ui.embeds import EVEN, FELT, WON
from bot.ui.roles import explain
from bot.ui.table.seats import DOT
from bot.ui.text import currency, named, rank_mark
from bot.words import Language, Message, Text, figure, joined, listed, msg, msg_in, plural
from bot.words.times import countdown, date_and_time, short_date
from cogs.tournaments.logic.director import SHOWN_PLACES
from cogs.tournaments.queries.schedule import RolePassed, State, Tournament
from cogs.tournaments.queries.standings import Entrant, Standings

PLAY, STANDINGS = "t-play", "t-standings"  # buttons' actions
TITLE = joined(["🏆", msg("Tournament")])
_PODIUM = 3


def standings_embed(
    standings: Standings, unit: str, now: int, say: Language, user: int | None = None
) -> discord.Embed:
    """Draw the announcement. With a `user`, it also gives their own place."""
    tournament, entrants, _ = standings
    if tournament.state is State.CANCELLED:
        text = msg("This tournament was cancelled. It has no winner and pays no prizes.")
        return discord.Embed(title=say(TITLE), description=say(text), colour=EVEN)
    is_open = tournament.state is State.OPEN
    head = [_when(tournament, now), *(_terms(tournament, unit) if is_open else ())]
    rows = [_row(tournament, entrant) for entrant in entrants[:SHOWN_PLACES]]
    if not rows and tournament.is_running(now):
        rows = [msg("Nobody has entered yet. It is free: press **Play**.")]
    parts = [joined(head, "\n"), joined(rows, "\n"), _own_place(standings, user)]
    embed = discord.Embed(
        title=say(TITLE), description=say(joined(parts, "\n\n")), colour=FELT if is_open else EVEN
    )
    how = msg("Largest stack wins. Players who finish all their hands rank first.")
    return embed.set_footer(text=say(joined([_count(entrants) if entrants else None, how], DOT)))


def play_button(tournament: Tournament, now: int, say: Language) -> list[Button]:
    """Return Play while there is something to play. Before the start, it says when that is."""
    if tournament.state is not State.OPEN or now >= tournament.ends_at:
        return []
    return [button(say(msg_in("button", "Play")), PLAY, tournament.id, style=ButtonStyle.success)]


def standings_button(tournament: Tournament, say: Language, row: int = 0) -> Button:
    return button(say(msg_in("button", "Standings")), STANDINGS, tournament.id, row=row)


def podium_embed(standings: Standings, unit: str, say: Language) -> discord.Embed:
    tournament, entrants, following = standings
    placed = [entrant for entrant in entrants if entrant.place <= _PODIUM and entrant.played]
    lines: list[Text | None] = []
    for entrant in placed[:SHOWN_PLACES]:
        won = msg("wins {amount} {unit}", amount=chips(entrant.prize), unit=currency(unit))
        lines.append(joined([_row(tournament, entrant), won if entrant.prize else None], DOT))
    if more := len(placed[SHOWN_PLACES:]):
        lines.append(plural("{count} more player ties.", "{count} more players tie.", more))
    parts = [joined(lines, "\n") or msg("Nobody played a hand, so there is no winner.")]
    winners = sum(entrant.is_winner for entrant in entrants)
    if tournament.role and winners and tournament.role_passed != RolePassed.TO_A_LATER_WINNER:
        parts.append(_role_news(tournament, tournament.role, winners))
    if following and tournament.repeat_ms:
        parts.append(msg("The next one starts {when}.", when=countdown(following.starts_at)))
    title = joined(["🏆", msg("The tournament is over")])
    embed = discord.Embed(title=say(title), description=say(joined(parts, "\n\n")), colour=WON)
    return embed.set_footer(text=say(_count(entrants)))


def past_embed(past: Sequence[Standings], say: Language) -> discord.Embed:
    lines: list[Text] = []
    for tournament, winners, _ in past:
        names = [named(winner.name) for winner in winners[:_PODIUM]]
        if more := len(winners[_PODIUM:]):
            names.append(plural("{count} other", "{count} others", more))
        who = joined([listed(names), chips(winners[0].chips)], DOT) if winners else msg("No winner")
        lines.append(joined([short_date(tournament.ends_at), who], DOT))
    text = joined(lines, "\n")
    return discord.Embed(title=say(msg("Past winners")), description=say(text), colour=WON)


def hands_left(tournament: Tournament, played: int) -> Message:
    return plural("{count} hand left", "{count} hands left", tournament.hands - played)


def _when(tournament: Tournament, now: int) -> Message:
    starts, ends = countdown(tournament.starts_at), countdown(tournament.ends_at)
    if tournament.state is State.ENDED:
        return msg("**Final standings.** It ended {when}.", when=ends)
    if now >= tournament.ends_at:
        return msg("**Time is up.** Hands in play have a minute to finish.")
    when = msg("**Ends {when}.**", when=ends)
    if now < tournament.starts_at:
        until = date_and_time(tournament.ends_at)
        when = msg("**Starts {when}** and runs until {time}.", when=starts, time=until)
    return joined([when, msg("It repeats every week.") if tournament.repeat_ms else None])


def _terms(tournament: Tournament, unit: str) -> list[Text | None]:
    terms = plural(
        "{count} hand from a free stack of {stack}. Bets are {least} to {most}.",
        "{count} hands from a free stack of {stack}. Bets are {least} to {most}.",
        tournament.hands,
        stack=chips(tournament.stack),
        least=figure(tournament.rules.min_bet),
        most=figure(tournament.rules.max_bet),
    )
    amounts = [
        joined([rank_mark(place), chips(prize)])
        for place, prize in enumerate(tournament.prizes, start=1)
    ]
    prizes = msg("Prizes in {unit}: {amounts}", unit=currency(unit), amounts=joined(amounts, DOT))
    role = msg("The winner gets the role {role}.", role=f"<@&{tournament.role}>")
    return [terms, prizes if amounts else None, role if tournament.role else None]


def _row(tournament: Tournament, entrant: Entrant) -> Message:
    # A medal is for a finished run: the others' stacks will still change, or came too late.
    has_medal = entrant.played >= (1 if tournament.state is State.ENDED else tournament.hands)
    who = joined([rank_mark(entrant.place, has_medal), named(entrant.name)])
    return joined([who, _progress(tournament, entrant)], DOT)


def _progress(tournament: Tournament, entrant: Entrant) -> Message:
    state, left = None, tournament.hands - entrant.played
    if left and entrant.chips < tournament.rules.min_bet * CHIP:
        state = msg_in("tournament", "out")
    elif left and tournament.state is State.ENDED:
        state = plural("{count} hand unplayed", "{count} hands unplayed", left)
    elif left:
        state = hands_left(tournament, entrant.played)
    return joined([chips(entrant.chips), state], DOT)


def _own_place(standings: Standings, user: int | None) -> Message | None:
    tournament, entrants, _ = standings
    mine = next((entrant for entrant in entrants if user and entrant.user == user), None)
    if not mine:
        return None
    place = msg(
        "**Your place: {place} of {players}**",
        place=figure(mine.place),
        players=figure(len(entrants)),
    )
    return joined([place, _progress(tournament, mine)], DOT)


def _role_news(tournament: Tournament, role_id: int, winners: int) -> Message:
    role = f"<@&{role_id}>"
    if tournament.role_passed == RolePassed.TO_THOSE_PRESENT:
        if winners == 1:
            return msg("The winner has left the server, so did not get the role {role}.", role=role)
        return msg("Winners who have left the server did not get the role {role}.", role=role)
    if tournament.role_passed:
        return plural(
            "The winner now has the role {role}.",
            "The winners now have the role {role}.",
            winners,
            role=role,
        )
    if not tournament.role_trouble:
        return plural(
            "The winner is getting the role {role}.",
            "The winners are getting the role {role}.",
            winners,
            role=role,
        )
    trouble = RoleTrouble(tournament.role_trouble)
    if trouble.is_final:
        return joined([msg("⚠️ I could not hand over the prize role."), explain(trouble, role_id)])
    what = msg(
        "⚠️ I could not hand over the role {role} yet, and will keep trying for a day.", role=role
    )
    if tournament.role_passed is not None:
        what = msg(
            "⚠️ I tried for a day and could not hand over the role {role}, so a manager must do it.",
            role=role,
        )
    return joined([what, explain(trouble, role_id)])


def _count(entrants: Sequence[Entrant]) -> Message:
    return plural("{count} player", "{count} players", len(entrants))
