"""Seeds that an earlier release stored."""

from bot.store import connect, schema, seeds

WAITS, DEALT, LONG_GONE = (letter * 64 for letter in "abc")


async def test_only_a_seed_that_still_waits_goes_on_waiting_and_all_count_as_used(database_url):
    async def as_released(tx):
        await schema.apply(tx, 1, 12)
        await tx.insert("players (id, guild, user_id, season)", [(n, 9, n, 0) for n in (1, 2, 3)])
        columns = "guild, channel, table_no, version, first_seq, snapshot"
        await tx.insert(f"tables ({columns})", [(9, 5, 1, 30, 1, f'["{DEALT}"]')])
        await tx.insert(
            "rounds (channel, table_no, round, commitment_seq, rules_seq)", [(5, 1, 2, 11, 1)]
        )
        steps = {2: LONG_GONE, 20: DEALT, 30: WAITS}
        await tx.insert(
            "log (channel, table_no, seq, events, crc)",
            [(5, 1, seq, f'["{seal}"]', 0) for seq, seal in steps.items()],
        )
        await tx.insert(
            "seeds (player, channel, table_no, seal, seed)",
            [(n, 5, 1, seal, f"seed {n}") for n, seal in enumerate((WAITS, DEALT, LONG_GONE), 1)],
        )

    async def read(tx):
        used = [await seeds.is_used(tx, f"seed {n}", "another seal") for n in (1, 2, 3, 4)]
        return await seeds.holders(tx), await seeds.held_by(tx, 9, 1), used

    database = await connect.connect(database_url)
    try:
        await database.write(as_released)
        await connect.migrate(database)
        found = await database.read(read)
    finally:
        await database.close()
    assert found == ([(9, 1)], [(5, 1, 1, 3, WAITS, "seed 1")], [True, True, True, False])
