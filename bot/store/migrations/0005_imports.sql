-- A file of balances, from its preview until that has lapsed and every balance is set.
-- `id` is the interaction that uploaded it. `total` is in digits, as it can outgrow 64 bits.
CREATE TABLE imports (
    id BIGINT PRIMARY KEY,
    guild BIGINT NOT NULL,
    state TEXT NOT NULL,
    season BIGINT NOT NULL,
    until BIGINT NOT NULL,
    members BIGINT NOT NULL,
    total TEXT NOT NULL,
    manager BIGINT,
    applied BIGINT NOT NULL
) {clustered};
CREATE INDEX imports_by_guild ON imports (guild);

-- The balances that are yet to be set. Most of these people have no number yet.
CREATE TABLE import_rows (
    import_id BIGINT NOT NULL,
    user_id BIGINT NOT NULL,
    amount BIGINT NOT NULL,
    name TEXT NOT NULL,
    PRIMARY KEY (import_id, user_id)
) {clustered};

-- Where a server's chips came from, without reading its bets.
CREATE INDEX ledger_minted ON ledger (player, reason, mint) WHERE mint <> 0;
