-- A match's one table is in `channel`, and its number is 1,000,000 plus the match's id.
-- `state` is lobby, playing or ended, or else why the match was called off. `version` counts changes.
-- `opponent` is the Discord id of whoever a lobby waits for, and is emptied when the lobby ends.
-- `due` is when a lobby lapses. `played` counts finished hands.
-- At the end, `margin` is the winner's lead, and `turned` is 1 if they trailed before the last hand.
CREATE TABLE matches (
    id {id},
    guild BIGINT NOT NULL,
    channel BIGINT NOT NULL,
    hands BIGINT NOT NULL,
    ante BIGINT NOT NULL,
    opened_at BIGINT NOT NULL,
    rematch_of BIGINT NOT NULL,
    opponent BIGINT,
    state TEXT NOT NULL,
    version BIGINT NOT NULL,
    due BIGINT NOT NULL,
    played BIGINT NOT NULL,
    ended_at BIGINT,
    margin BIGINT NOT NULL,
    turned BIGINT NOT NULL
);
CREATE INDEX matches_unfinished ON matches (guild, channel) WHERE ended_at IS NULL;
CREATE INDEX matches_by_end ON matches (guild, ended_at);

-- `player` is 0 for the coach. `stack` is a row of `players` of its own, made at the start.
-- `chips` is the stack after the latest finished hand, and `chips_before` before that hand.
-- `pick` is the secret bet on the hand that follows, or 0. `idle` counts idle hands in a row.
-- `status` is in, broke, idle, left or banned. `out_after` is the hands played when it went out.
-- `place`, from 1, and `prize`, the seat's share of the pot, are 0 unless the match has ended.
CREATE TABLE match_seats (
    match_id BIGINT NOT NULL,
    seat BIGINT NOT NULL,
    player BIGINT NOT NULL,
    stack BIGINT NOT NULL,
    chips BIGINT NOT NULL,
    chips_before BIGINT NOT NULL,
    pick BIGINT NOT NULL,
    idle BIGINT NOT NULL,
    status TEXT NOT NULL,
    out_after BIGINT NOT NULL,
    place BIGINT NOT NULL,
    prize BIGINT NOT NULL,
    PRIMARY KEY (match_id, seat)
) {clustered};
CREATE INDEX match_seats_by_player ON match_seats (player, match_id);

-- A lost ante counts as a gift when a rescue is worked out.
CREATE INDEX ledger_pots ON ledger (player, at) WHERE reason = 'pot';
