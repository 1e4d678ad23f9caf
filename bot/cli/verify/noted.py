"""`--seal` and `--seed`: comparing a file with what a player noted before the round."""

import re
from collections.abc import Iterator, Sequence

from bot.engine import Refusal
from bot.engine.fairness import hash_seed
from bot.engine.pinning import Pin, pin
from bot.engine.verify import Checked, Mismatch

_VERDICTS = {
    Pin.PINNED: "Pinned: if you chose a new seed after you saw this seal, the cards could have "
    "come in no other order.",
    Pin.OLD_SCHEME: "Not pinned: it was dealt by the first scheme, which left the host a choice.",
    Pin.NO_SEED: "Not pinned: without a --seed of yours, the host could have chosen a secret "
    "that suited them.",
    Pin.EARLY_SEED: "Not pinned: the seed was sent before the seal could be read.",
    Pin.OTHER_SEEDS: "Not pinned: another seat added a seed, and could have chosen it after "
    "yours. If you trust that player, add theirs with another --seed.",
}


class Noted:
    """Looks among a file's rounds for the one with this seal and these seeds."""

    def __init__(self, seal: str | None, seeds: Sequence[str]) -> None:
        self._seal = "".join((seal or "").split()).strip("`").lower()
        if seal is not None and not re.fullmatch("[0-9a-f]{64}", self._seal):
            raise Refusal("--seal should be the 64 hex digits that Verify showed.")
        self._seeds = {hash_seed(seed.strip()) for seed in seeds}
        if "" in self._seeds:
            raise Refusal("--seed is empty. Give the words that you typed, or leave it out.")
        self._found: tuple[str, Checked] | None = None

    def look_at(self, table: int, checked: Checked) -> None:
        where = f"table {table}, round {checked.round.number}"
        has_seeds = self._seeds <= {bet.seed for bet in checked.round.bets}
        for replaced in checked.replaced:
            if self._seal == replaced.commitment != checked.seal.commitment:
                why = "the bot restarted" if replaced.by_restart else "the rules changed"
                raise Mismatch(f"{where}: your seal was replaced when {why}")
        if self._seal == checked.seal.commitment and not has_seeds:
            raise Mismatch(f"{where}: it has your seal, but was dealt without your seed")
        if has_seeds and self._seal in ("", checked.seal.commitment):
            self._found = where, checked

    def verdict(self) -> Iterator[str]:
        """Say what matched, once every round has been looked at."""
        if not (self._seal or self._seeds):
            yield "A file is not signed. --seal and --seed hold it to what you noted beforehand."
            return
        if not self._found:
            option = "seal" if self._seal else "seed"
            raise Mismatch(f"--{option}: no finished round in the file has that {option}")
        where, checked = self._found
        given = " and ".join(["seal"] * bool(self._seal) + ["seed"] * bool(self._seeds))
        yield f"{where.capitalize()} has your {given}."
        if not self._seal:
            yield "Not pinned: without --seal, the secret could have been chosen after your seed."
            return
        yield _VERDICTS[pin(checked, self._seeds)]
        if (seats := len(checked.round.boxes)) > 1:
            yield f"It had {seats} seats. Their order and their moves decided who got which card."
