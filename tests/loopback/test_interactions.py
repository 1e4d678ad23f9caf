import asyncio
import io

import discord
import pytest
from discord import app_commands

from tests.loopback.interaction import Unacknowledged
from tests.loopback.payloads import MANAGE_GUILD


async def refusal(call):
    with pytest.raises(discord.HTTPException) as caught:
        await call
    return caught.value.status, caught.value.code


async def test_a_command_arrives_with_its_options_and_permissions(fake, bot, channel, ann):
    group = app_commands.Group(name="chips", description="Chips.")

    @group.command(description="Give some.")
    async def give(interaction, member: discord.Member, amount: app_commands.Range[str, 1, 5]): ...

    bot.tree.add_command(group)
    await bot.tree.sync()
    mod = fake.add_user("Mod", permissions=MANAGE_GUILD)
    sent = mod.command(channel, "chips give", member=ann, amount="100")
    got = await bot.receive()
    assert got.command is give
    assert (got.namespace.member.display_name, got.namespace.amount) == ("Ann", "100")
    assert (got.user.id, got.permissions.manage_guild) == (mod.id, True)
    reply = await got.response.send_message("given")
    assert (reply.resource.id, reply.resource.content) == ((await sent.answer()).id, "given")
    assert sent.latency > 0
    assert (await bot.fetch_channel(channel.id)).last_message_id == reply.message_id
    for name, options in [("chips", {}), ("chips take", {}), ("chips give", {"member": ann})]:
        with pytest.raises(LookupError):
            ann.command(channel, name, **options)
    with pytest.raises(ValueError, match="would not send"):
        ann.command(channel, "chips give", member=ann, amount="123456")
    assert fake.violations == []


async def test_an_old_id_arrives_with_the_newest_message(bot, table, ann):
    assert table.labels == ["Hit me"]
    with pytest.raises(LookupError):
        ann.press(table, "Split")
    old, changed = table.button("Hit"), table.changed()
    ann.press(table, "Hit")
    await (await bot.receive()).response.edit_message(content="bust", view=None)
    await changed
    assert [picture.text for picture in table.history] == ["Table\n16", "bust\nTable\n16"]
    ann.press(table, old)
    got = await bot.receive()
    assert got.data["custom_id"] == "hit:1"
    assert (got.message.content, got.message.components) == ("bust", [])


async def test_a_redelivered_press_cannot_be_acknowledged_twice(bot, table, ann, kinds):
    ann.press(table, "Hit").redeliver()
    first, second = await bot.receive(), await bot.receive()
    await first.response.defer()
    assert await refusal(second.response.defer()) == (400, 40060)
    assert kinds() == ["double acknowledgement"]


async def test_silence_and_then_lateness_are_one_violation(fake, bot, table, ann, kinds):
    assert fake.world.acknowledge_seconds == 3
    fake.world.acknowledge_seconds = 0.02
    with pytest.raises(Unacknowledged):
        await ann.press(table, "Hit")
    assert kinds() == ["never acknowledged"]
    got = await bot.receive()
    assert await refusal(got.response.edit_message(content="late")) == (404, 10062)
    assert (kinds(), table.edits) == (["late acknowledgement"], 0)


async def test_a_bot_that_is_away_is_not_blamed(fake, bot, table, ann):
    fake.world.acknowledge_seconds = 0.02
    await bot.close()
    await fake.until(lambda: not fake.gateway.shards)
    assert not await ann.press(table, "Hit").acknowledged()
    assert fake.violations == []


async def test_tokens_expire_but_the_message_stays_editable_by_id(fake, bot, table, ann, kinds):
    assert fake.world.token_seconds == 900
    sent = ann.press(table, "Hit")
    got = await bot.receive()
    await got.response.defer()
    fake.expire_tokens()
    assert await refusal(got.edit_original_response(content="x")) == (401, 50027)
    assert kinds() == []
    sent.expired, fake.world.token_seconds = False, 0
    assert await refusal(got.followup.send("x")) == (401, 50027)
    assert kinds() == ["expired token"]
    await bot.at(table.channel).get_partial_message(table.id).edit(content="by id")
    assert await sent.answer() is table


async def test_the_first_follow_up_fills_a_private_placeholder(fake, bot, channel, ann, kinds):
    sent = ann.command(channel, "ping")
    got = await bot.receive()
    assert await refusal(got.followup.send("too early")) == (404, 10015)
    assert (await got.response.defer(ephemeral=True)).is_thinking()
    assert (await sent).message is None
    await got.followup.send("private")
    public = await got.followup.send("public")
    await public.edit(content="edited")
    assert [message.text for message in ann.ephemeral] == ["private"]
    assert [message.text for message in channel.messages] == ["edited"]
    secret = await sent.answer()
    assert (await got.original_response()).id == secret.id
    by_id = bot.at(channel).get_partial_message(secret.id)
    assert await refusal(by_id.edit(content="x")) == (404, 10008)
    assert kinds() == ["deprecated", "ephemeral by id"]
    with pytest.raises(LookupError, match="cannot see"):
        fake.add_user().press(secret, custom_id="any")
    await public.delete()
    await got.delete_original_response()
    assert (channel.messages, secret.deleted) == ([], True)


async def test_a_modal_is_filled_in_rows_and_labels(bot, table, ann, kinds):
    class Form(discord.ui.Modal, title="Bet"):
        amount = discord.ui.TextInput(label="Amount", max_length=5)
        seed = discord.ui.Label(text="Seed", component=discord.ui.TextInput(default="none"))
        side = discord.ui.Label(text="Side", component=discord.ui.TextInput(required=False))

    opened, form = ann.press(table, "Hit"), Form()
    await (await bot.receive()).response.send_modal(form)
    with pytest.raises(ValueError, match="would not send"):
        ann.submit(opened, "123456")
    sent = ann.submit(opened, {"Amount": "25", "Side": "5"})
    got = await bot.receive()
    await asyncio.wait_for(form.wait(), 5)
    typed = form.amount.value, form.seed.component.value, form.side.component.value
    assert typed == ("25", "none", "5")
    assert await refusal(got.response.send_modal(Form())) == (400, 50035)
    await got.response.edit_message(content="bet placed")
    assert await sent.answer() is table
    assert kinds() == ["deprecated", "invalid body"]


async def test_a_menu_sends_its_choice(bot, channel, ann):
    view = discord.ui.View().add_item(discord.ui.Select(options=[discord.SelectOption(label="a")]))
    await bot.at(channel).send(view=view)
    ann.choose(channel.messages[0], "a")
    assert (await bot.receive()).data["values"] == ["a"]


async def test_a_command_has_no_message_to_update(bot, channel, ann, http):
    sent = ann.command(channel, "ping")
    path = f"/interactions/{sent.id}/{sent.token}/callback"
    for kind in (6, 7):
        assert (await http("POST", path, {"type": kind, "data": {"content": "x"}})).status == 400
    assert (await http("POST", path, {"type": 4, "data": {"content": "x"}})).status == 204


async def test_uploads_are_kept_replaced_or_lost(bot, channel, ann, kinds):
    def upload(data):
        return discord.File(io.BytesIO(data), "cards.png")

    sent = ann.command(channel, "ping")
    got = await bot.receive()
    embed = discord.Embed().set_image(url="attachment://cards.png")
    reply = await got.response.send_message(embed=embed, file=upload(b"one"))
    assert reply.resource.attachments == []
    assert reply.resource.embeds[0].image.url.startswith("http://127.0.0.1:")
    await got.edit_original_response(content="kept")
    await got.edit_original_response(attachments=[upload(b"two")])
    assert kinds() == []
    await got.edit_original_response(attachments=[])
    files = [[file.data for file in picture.files] for picture in sent.message.history]
    assert files == [[b"one"], [b"one"], [b"two"], []]
    assert await refusal(got.followup.send(file=upload(bytes((10 << 20) + 1)))) == (413, 40005)
    await got.followup.send("<:ace:123456789012345678>")
    assert kinds() == ["broken image", "invalid body", "broken image"]
