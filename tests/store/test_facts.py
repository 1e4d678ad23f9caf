"""The sentences that schema 1 stored become facts, and still say the same."""

from bot.store import connect, results, schema
from bot.store.ledger.wallets import Wallets
from bot.words import ENGLISH
from cogs.admin import queries
from cogs.admin.screens.ledger import actions_embed
from cogs.records.screens.stats import mistake_sentence
from tests.store.pit import CHANNEL, GUILD

MISTAKES = {
    "hit|on hard 16 against 6|stand": "Hit on hard 16 against 6, where Stand was better",
    "stand|on soft 18 against an ace|hit": "Stand on soft 18 against an ace, where Hit was better",
    "split|on a pair of 10s against 10|stand": (
        "Split on a pair of 10s against 10, where Stand was better"
    ),
    "hit|on a pair of aces against 2|split": (
        "Hit on a pair of aces against 2, where Split was better"
    ),
    "insure|against an ace|decline": "Insurance against an ace, where No insurance was better",
}
HERE = f"<#{CHANNEL}>"
MANY = " ".join(str(CHANNEL + n) for n in range(25))
ACTIONS = [
    ("grant", "1,000,000,000", "1,000,000,000 chips"),
    ("take", "997.5", "997.5 chips"),
    ("ban", "", ""),
    ("reset", "everyone starts again with 1,000", "Everyone starts again with 1,000 chips"),
    ("close", f"channel {CHANNEL}: table 1, 12", f"Tables 1 and 12 in {HERE}"),
    ("rules", "server default: no change", "Server default: No change"),
    (
        "rules",
        f"channel {CHANNEL}: decks=2, blackjack_pays=6:5, peek=False",
        f"{HERE}: 2 decks · Blackjack pays 6:5 · Dealer takes no hole card",
    ),
    (
        "settings",
        f"channels={CHANNEL}, starting_chips=2,500, daily_chips=0, gifts=False, unit=a, unit=*",
        f"Play only in {HERE} · New players get 2,500 · No daily gift or rescues · Gifts off · "
        r"Currency: a, unit=\*",
    ),
    ("settings", "channels=all, unit=True", "Play in every channel · Currency: True"),
    ("grant", "edited by hand", "edited by hand"),
    ("settings", f"channels={MANY}", None),
]


async def test_every_kind_of_sentence_becomes_facts(database_url):
    async def as_released(tx):
        await schema.apply(tx, 1, 1)
        await tx.insert("players (id, guild, name, season)", [(1, GUILD, "Ann", 0)])
        await tx.insert(
            "mistakes (player, season, mistake, times)",
            [(1, 0, sentence, 9 - n) for n, sentence in enumerate(MISTAKES)],
        )
        await tx.insert(
            "actions (guild, at, manager, action, detail)",
            [(GUILD, 0, 1, action, detail) for action, detail, _ in reversed(ACTIONS)],
        )

    async def read(tx):
        account = await Wallets(tx, 0).peek(1)
        return await results.mistakes(tx, account), await queries.actions(tx, GUILD, 0, 99)

    database = await connect.connect(database_url)
    try:
        await database.write(as_released)
        await connect.migrate(database)
        mistakes, actions = await database.read(read)
    finally:
        await database.close()

    assert [times for _, times in mistakes] == [9, 8, 7, 6, 5]
    assert [str(mistake_sentence(m)) for m, _ in mistakes] == list(MISTAKES.values())
    assert actions[-1].facts == {"changes": {"channels": list(map(int, MANY.split()))}}
    assert [action.facts for action in actions if "text" in action.facts] == [
        {"text": "edited by hand"}
    ]
    *shown, long = [
        f.value.partition("\n")[2] for f in actions_embed(actions, 0, "chips", ENGLISH).fields
    ]
    assert shown == [words for _, _, words in ACTIONS[:-1]]
    assert long.endswith(">, …")
    assert len(actions_embed(actions[-1:] * 10, 0, "chips", ENGLISH)) <= 6000
