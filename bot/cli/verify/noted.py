"""`--seal` and `--seed`: comparing a file with what a player noted before the round."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.engine import Refusal
from bot.engine.fairness import hash_seed
from bot.engine.proof import Contents, Order, Proof, proof
from bot.engine.verify import Checked, Mismatch

_NOT_PINNED = {
    Order.OLD_SCHEME: "it was dealt by the first scheme, which left the host a choice.",
    Order.NO_SEAL: "without --seal, the secret could have been chosen after your seed.",
    Order.NO_SEED: "without a --seed of yours, the host could have chosen a secret that suited "
    "them.",
    Order.KNOWN_SEED: "the seed was used before, or sent before the seal could be read.",
    Order.OTHER_SEEDS: "another seat added a seed, and could have chosen it after yours. If you "
    "trust that player, add theirs with another --seed.",
}


class Found(NamedTuple):
    channel: int
    table: int
    checked: Checked

    def came_before(self, other: "Found") -> bool:
        if (self.channel, self.table) == (other.channel, other.table):
            return self.checked.round.number < other.checked.round.number
        return self.checked.dealt_at <= other.checked.dealt_at


class Verdict(NamedTuple):
    """The round that has what the player noted, and what is proved of it."""

    found: Found
    matched: str  # `seal`, `seed` or both, in words
    proof: Proof

    def as_json(self) -> dict[str, object]:
        channel, table, checked = self.found
        where = {"channel": str(channel), "table": table, "round": checked.round.number}
        return where | {"fully_proved": self.proof.is_full} | self.proof._asdict()

    def lines(self) -> Iterator[str]:
        round_, (order, _) = self.found.checked.round, self.proof
        yield f"Table {self.found.table}, round {round_.number} has your {self.matched}."
        shoe = about_shoe(self.found.checked)
        if order is not Order.PINNED:
            yield f"Not pinned: {_NOT_PINNED[order]}"
            yield f"{shoe.capitalize()}."
        else:
            how_far, and_ = ("Fully", "and") if self.proof.is_full else ("Partly", "but")
            yield f"{how_far} proved: the order of the cards is pinned, {and_} {shoe}."
            yield "That holds if your seed was new, and you chose it after you saw this seal."
        if (seats := len(round_.boxes)) > 1:
            yield f"It had {seats} seats. Their order and their moves decided who got which card."


def about_shoe(checked: Checked) -> str:
    return {
        Contents.FRESH: "the shoe was fresh",
        Contents.FOLLOWED: f"the shoe follows from a fresh one in round {checked.fresh_in}",
        Contents.UNPROVED: "the shoe is not proved: that takes every round since its shuffle",
    }[Contents.of(checked)]


class Noted:
    """Looks among the rounds for the one with this seal and these seeds."""

    def __init__(self, seal: str | None, seeds: Sequence[str]) -> None:
        self._seal = "".join((seal or "").split()).strip("`").lower()
        if seal is not None and not re.fullmatch("[0-9a-f]{64}", self._seal):
            raise Refusal("--seal should be the 64 hex digits that Verify showed.")
        self._seeds = {hash_seed(seed.strip()) for seed in seeds}
        if "" in self._seeds:
            raise Refusal("--seed is empty. Give the words that you typed, or leave it out.")
        self._found: Found | None = None
        self._first_uses: dict[tuple[str, int, int], Found] = {}  # by seed, channel and table

    def look_at(self, found: Found) -> None:
        """Take the next round. Each table's must come in order."""
        channel, table, checked = found
        where = f"table {table}, round {checked.round.number}"
        seeds = self._seeds & {bet.seed for bet in checked.round.bets}
        for seed in seeds:
            self._first_uses.setdefault((seed, channel, table), found)
        for replaced in checked.replaced:
            if self._seal == replaced.commitment != checked.seal.commitment:
                why = "the bot restarted" if replaced.by_restart else "the rules changed"
                raise Mismatch(f"{where}: your seal was replaced when {why}")
        if self._seal == checked.seal.commitment and seeds != self._seeds:
            raise Mismatch(f"{where}: it has your seal, but was dealt without your seed")
        if seeds == self._seeds and self._seal in ("", checked.seal.commitment):
            self._found = found

    def verdict(self) -> Verdict | None:
        """Judge the round that matched, once all have been looked at. None: nothing was noted."""
        given = ["seal"] * bool(self._seal) + ["seed"] * bool(self._seeds)
        if not given:
            return None
        if not (found := self._found):
            raise Mismatch(f"--{given[0]}: no finished round in the file has that {given[0]}")
        used = {seed for (seed, *_), use in self._first_uses.items() if use.came_before(found)}
        judged = proof(found.checked, self._seeds, used, noted_seal=bool(self._seal))
        return Verdict(found, " and ".join(given), judged)
