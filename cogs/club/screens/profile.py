"""A player's profile, their points and their achievements."""

from enum import IntEnum
from typing import Any

from bot.store import DAY_MS, Account, Place
from bot.ui.buttons import Button, button, view
from bot.ui.embeds import text_embed
from bot.ui.shortcuts import RECORD, match_button, play_button
from bot.ui.text import named, rank_mark, season_in_brief
from bot.words import Language, Message, Text, figure, joined, msg, msg_in, plural
from bot.words.times import countdown
from cogs.club.logic.achievements import ACHIEVEMENTS
from cogs.club.logic.counting import Career
from cogs.club.logic.points import RATES, Source
from cogs.club.logic.profile import Profile
from cogs.club.screens.months import month_name
from cogs.learning import OPEN_PUZZLE, Stage

Lines = list[Text | None]

_MOST_TROPHIES, _RAREST_SHOWN = 6, 3
_DOT = " · "


class Tab(IntEnum):
    """Button ids hold these numbers."""

    PROFILE = 0
    POINTS = 1
    ACHIEVEMENTS = 2


_TABS = {
    Tab.PROFILE: msg_in("button", "Profile"),
    Tab.POINTS: msg_in("leaderboard", "Points"),
    Tab.ACHIEVEMENTS: msg_in("button", "Achievements"),
}


def profile_screen(
    profile: Profile, tab: Tab, is_own: bool, unit: str, say: Language
) -> dict[str, Any]:
    account = profile.account
    user, in_server = account.user_id or 0, not Place(account.guild, 0).is_personal
    buttons: list[Button] = [
        button(say(name), "profile", user, other)
        for other, name in _TABS.items()
        if other is not tab and (in_server or other is not Tab.POINTS)
    ]
    if tab is Tab.ACHIEVEMENTS:
        paragraphs = _achievements(profile)
    elif tab is Tab.POINTS:
        paragraphs = _points(profile)
        if is_own and not account.is_barred(profile.now):
            buttons.append(button(say(msg_in("button", "Puzzle")), OPEN_PUZZLE, row=1))
            buttons += [play_button(say, row=1), match_button(say, row=1)]
    else:
        paragraphs = _overview(profile, in_server, unit)
        if account.rounds:
            buttons.append(button(say(msg_in("button", "Record")), RECORD, user))
        if is_own and not account.is_barred(profile.now):
            buttons.append(match_button(say, row=1))
        if is_own and in_server and account.id:
            unnamed = profile.tally.unnamed
            out, back = msg("Leave me out of the daily post"), msg("Name me in the daily post")
            buttons.append(button(say(back if unnamed else out), "post-me", unnamed, row=1))
            paragraphs.append([msg("The daily post leaves you out.") if unnamed else None])
    return {"embed": text_embed(say, *paragraphs), "view": view(buttons)}


def _overview(profile: Profile, in_server: bool, unit: str) -> list[Lines]:
    account, career, tally = profile.account, profile.career, profile.tally
    trophies = [
        joined([rank_mark(place), month_name(month), str(1970 + month // 12)], "\u00a0")
        for month, place in career.trophies[:_MOST_TROPHIES]
    ]
    if len(career.trophies) > _MOST_TROPHIES:
        trophies.append(joined(["+", figure(len(career.trophies) - _MOST_TROPHIES)], ""))
    head: Lines = [
        _headline(account, career, unit),
        _standing(profile) if in_server else None,
        joined(trophies, _DOT),
    ]
    matches = msg(
        "Matches: won {won} of {played}",
        won=figure(career.matches.won),
        played=figure(career.matches.played),
    )
    course = msg(
        "Course: {passed} of {stages} stages passed", passed=len(career.stages), stages=len(Stage)
    )
    is_claiming = account.daily_day >= profile.now // DAY_MS - 1
    streaks = msg(
        "Days in a row: puzzle {puzzle}, daily gift {gift}",
        puzzle=figure(career.puzzle_streak),
        gift=figure(account.daily_streak if is_claiming else 0),
    )
    run = msg(
        "Right moves in a row: {now} now, best {best}",
        now=figure(tally.run),
        best=figure(tally.best_run),
    )
    won = msg("Tournaments won: {count}", count=figure(career.tournaments_won))
    record: Lines = [
        joined(["🎯", profile.skill.in_words()]),
        joined(["🔥", run]) if tally.best_run else None,
        joined(["⚔️", matches]) if in_server else None,
        joined(["🏆", won]) if career.tournaments_won else None,
        joined(["🎓", course]),
        joined(["📅", streaks]),
    ]
    rarest = sorted(tally.achievements, reverse=True)[:_RAREST_SHOWN]
    return [head, record, [_earned(profile), *[ACHIEVEMENTS[number].title for number in rarest]]]


def _headline(account: Account, career: Career, unit: str) -> Text:
    if account.rounds:
        return season_in_brief(account, unit)
    none = msg("{name} has no finished round here yet.", name=named(account.name))
    other_hands = msg("Hands in matches and tournaments don't count.")
    return joined([none, other_hands if account.entered or career.matches.played else None])


def _standing(profile: Profile) -> Message:
    points = plural("**{count}** point", "**{count}** points", profile.points.total())
    rank = msg("rank {rank}", rank=figure(profile.rank)) if profile.rank else None
    return joined([joined(["🏅", month_name(profile.month)]), points, rank], _DOT)


def _points(profile: Profile) -> list[Lines]:
    table, puzzle, match, course, tournament = RATES.values()
    about = {
        Source.TABLE: (
            msg("Tables"),
            msg(
                "{points} for each right move in your first {most} moves of the day. Hinted moves "
                "don't count.",
                points=table.each,
                most=table.chances,
            ),
        ),
        Source.PUZZLE: (msg("Puzzle"), msg("{points} for each right answer.", points=puzzle.each)),
        Source.MATCH: (
            msg("Matches"),
            msg("{points} for each opponent you beat, once a day.", points=match.each),
        ),
        Source.COURSE: (msg("Course"), msg("{points} for each new stage.", points=course.each)),
        Source.TOURNAMENT: (
            msg("Tournaments"),
            msg(
                "{most} for first place, down to {least} for tenth.",
                most=tournament.cap,
                least=tournament.each,
            ),
        ),
    }
    lines: Lines = []
    for source, (name, how) in about.items():
        left = RATES[source].chances - profile.today[source].chances
        if source is Source.COURSE:
            left = min(left, len(Stage) - len(profile.career.stages))
        today = msg("{points} left today", points=left * RATES[source].each) if left else "✅"
        so_far = joined(["**", name, " ", figure(profile.points[source]), "**"], "")
        lines += [joined([so_far, None if source is Source.TOURNAMENT else today], _DOT), how]
    ending = msg(
        "A new day begins {when}. Points reset each month, and the top three get a trophy. The "
        "size of your bet never matters.",
        when=countdown(profile.tomorrow_at),
    )
    return [[named(profile.account.name), _standing(profile)], lines, [ending]]


def _achievements(profile: Profile) -> list[Lines]:
    earned = profile.tally.achievements
    return [
        [named(profile.account.name), _earned(profile)],
        [one.title for number, one in ACHIEVEMENTS.items() if number in earned],
        [joined(["🔒", one.name]) for number, one in ACHIEVEMENTS.items() if number not in earned],
    ]


def _earned(profile: Profile) -> Message:
    earned = len(profile.tally.achievements)
    return msg("**Achievements:** {earned} of {all}", earned=earned, all=len(ACHIEVEMENTS))
