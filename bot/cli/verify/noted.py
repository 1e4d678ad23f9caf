"""`--seal` and `--seed`: comparing a file with what a player noted before the round."""

import re
from collections.abc import Iterator, Sequence

from bot.engine import Refusal
from bot.engine.fairness import hash_seed
from bot.engine.proof import Order, Proof, proof
from bot.engine.verify import Checked, Mismatch
from bot.words import Text

_ADVICE = {
    Order.NO_SEED: "If you did set one, give it with --seed.",
    Order.OTHER_SEEDS: "If you trust that player, give their seed with another --seed.",
}


class Noted:
    """Looks among the rounds for the one with this seal and these seeds."""

    def __init__(self, seal: str | None, seeds: Sequence[str]) -> None:
        self._seal = "".join((seal or "").split()).strip("`").lower()
        if seal is not None and not re.fullmatch("[0-9a-f]{64}", self._seal):
            raise Refusal("--seal should be the 64 letters and digits that Verify showed.")
        self._seeds = {hash_seed(seed.strip()) for seed in seeds}
        if "" in self._seeds:
            raise Refusal("--seed is empty. Give the words that you typed, or leave it out.")
        self._given = ["seal"] * bool(self._seal) + ["seed"] * bool(self._seeds)
        self._found: Checked | None = None
        self._first_uses: dict[tuple[str, int, int], Checked] = {}  # by seed, channel and table

    def look_at(self, checked: Checked) -> None:
        """Take the next round. Each table's must come in order."""
        where = f"table {checked.table}, round {checked.round.number}"
        seeds = self._seeds & {bet.seed for bet in checked.round.bets}
        for seed in seeds:
            self._first_uses.setdefault((seed, checked.channel, checked.table), checked)
        for replaced in checked.replaced:
            if self._seal == replaced.commitment != checked.seal.commitment:
                why = "the bot restarted" if replaced.by_restart else "the rules changed"
                raise Mismatch(f"{where}: your seal was replaced when {why}")
        if self._seal == checked.seal.commitment and seeds != self._seeds:
            raise Mismatch(f"{where}: it has your seal, but was dealt without your seed")
        if seeds == self._seeds and self._seal in ("", checked.seal.commitment):
            self._found = checked

    def verdict(self) -> Proof | None:
        """Judge the round that matched, once all have been looked at. None: nothing was noted."""
        if not self._given:
            return None
        if not (found := self._found):
            first = self._given[0]
            raise Mismatch(f"--{first}: no finished round in the file has that {first}")
        used = {seed for (seed, *_), use in self._first_uses.items() if _came_before(use, found)}
        return proof(found, self._seeds, used, noted_seal=bool(self._seal))

    def in_words(self, verdict: Proof) -> Iterator[Text]:
        table, round_ = verdict.checked.table, verdict.checked.round
        yield f"\nTable {table}, round {round_.number} has your {' and '.join(self._given)}."
        yield "Fully proved." if verdict.is_full else "Partly proved."
        yield from verdict.claims()
        if verdict.order in _ADVICE:
            yield _ADVICE[verdict.order]
        if (seats := len(round_.boxes)) > 1:
            yield f"It had {seats} seats. Their order and their moves decided who got which card."


def _came_before(one: Checked, other: Checked) -> bool:
    if (one.channel, one.table) == (other.channel, other.table):
        return one.round.number < other.round.number
    return one.dealt_at <= other.dealt_at
