"""A day of play before the demo opens, so that the real daily post has something to tell."""

import time

import simcord

from bot.words import Language, msg_in

_HOUR, _DAY = 3600, 86400


async def play_yesterday(
    env: simcord.Env,
    guild: simcord.GuildHandle,
    manager: simcord.MemberActor,
    post_in: simcord.ChannelHandle,
    say: Language,
) -> None:
    """Have two members play a match in another channel, and wait for the next morning's post."""
    noon = (time.time() - 10 * _HOUR) // _DAY * _DAY - 12 * _HOUR  # posts are out by 10:00 UTC
    await env.advance_time(max(noon - env.now().timestamp(), 0))
    await manager.slash(post_in, "blackjack-admin settings", club_channel=post_in)
    lounge = guild.create_text_channel("lounge")
    dan, eve = (guild.add_member(env.create_user(name)) for name in ("Dan", "Eve"))
    await dan.slash(lounge, "blackjack match", hands=1)
    join, start = say(msg_in("button", "Join")), say(msg_in("button", "Start"))
    for who, label in (eve, join), (dan, start), (dan, "100"), (eve, "50"):
        await env.advance_time(2)
        await who.click(lounge.history()[-1], label=label)
    await env.advance_time(22 * _HOUR)  # in which their time runs out, so they stand
