-- {id} and {clustered} are the only words that differ between SQLite and PostgreSQL.
-- Amounts are hundredths of a chip. Times are Unix milliseconds.

CREATE TABLE meta (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL
);

-- A reset starts a new season. Each account catches up when it is next used.
CREATE TABLE servers (
    guild BIGINT PRIMARY KEY,
    settings TEXT NOT NULL,
    season BIGINT NOT NULL DEFAULT 0,
    season_chips BIGINT NOT NULL DEFAULT 0
);

-- Channel 0 holds the server's default.
CREATE TABLE channel_rules (
    guild BIGINT NOT NULL,
    channel BIGINT NOT NULL,
    rules TEXT NOT NULL,
    PRIMARY KEY (guild, channel)
);

-- The one place that says who a player's number is. Erasure empties user_id and name.
CREATE TABLE players (
    id {id},
    guild BIGINT NOT NULL,
    user_id BIGINT,
    name TEXT,
    season BIGINT NOT NULL,
    balance BIGINT NOT NULL DEFAULT 0 CHECK (balance >= 0),
    staked BIGINT NOT NULL DEFAULT 0 CHECK (staked >= 0),
    week BIGINT NOT NULL DEFAULT 0,
    week_chips BIGINT NOT NULL DEFAULT 0,
    week_profit BIGINT,
    played BIGINT NOT NULL DEFAULT 0,
    graded BIGINT NOT NULL DEFAULT 0,
    rounds BIGINT NOT NULL DEFAULT 0,
    profit BIGINT,
    wins BIGINT NOT NULL DEFAULT 0,
    pushes BIGINT NOT NULL DEFAULT 0,
    naturals BIGINT NOT NULL DEFAULT 0,
    best_win BIGINT NOT NULL DEFAULT 0,
    streak BIGINT NOT NULL DEFAULT 0,
    best_streak BIGINT NOT NULL DEFAULT 0,
    worst_streak BIGINT NOT NULL DEFAULT 0,
    daily_day BIGINT NOT NULL DEFAULT 0,
    daily_streak BIGINT NOT NULL DEFAULT 0,
    rescue_after BIGINT NOT NULL DEFAULT 0,
    break_until BIGINT NOT NULL DEFAULT 0,
    banned BIGINT NOT NULL DEFAULT 0
);
CREATE UNIQUE INDEX players_by_user ON players (guild, user_id);
CREATE INDEX players_by_balance ON players (guild, season, balance, id) WHERE user_id IS NOT NULL;
CREATE INDEX players_by_profit ON players (guild, season, profit, id) WHERE profit IS NOT NULL;
CREATE INDEX players_by_week_chips ON players (guild, season, week, week_chips, id)
    WHERE user_id IS NOT NULL;
CREATE INDEX players_by_week_profit ON players (guild, season, week, week_profit, id)
    WHERE week_profit IS NOT NULL;
CREATE INDEX players_to_grade ON players (guild, id) WHERE graded < played;

-- What outlasts an erasure, under a keyed hash of server and user.
CREATE TABLE erased (
    digest TEXT PRIMARY KEY,
    season BIGINT NOT NULL,
    daily_day BIGINT NOT NULL,
    rescue_after BIGINT NOT NULL,
    break_until BIGINT NOT NULL,
    banned BIGINT NOT NULL
);

-- Each row is one balanced entry over four accounts. `balance` is the wallet after it.
CREATE TABLE ledger (
    id {id},
    player BIGINT NOT NULL,
    at BIGINT NOT NULL,
    reason TEXT NOT NULL,
    wallet BIGINT NOT NULL,
    escrow BIGINT NOT NULL,
    house BIGINT NOT NULL,
    mint BIGINT NOT NULL,
    balance BIGINT NOT NULL,
    channel BIGINT,
    table_no BIGINT,
    round BIGINT,
    other BIGINT,
    CHECK (wallet + escrow + house + mint = 0)
);
CREATE INDEX ledger_by_player ON ledger (player, id);
CREATE INDEX ledger_gifts ON ledger (player, at) WHERE reason = 'gave';

-- The log is readable from first_seq on, which is 1 unless a damaged table was released.
CREATE TABLE tables (
    channel BIGINT NOT NULL,
    table_no BIGINT NOT NULL,
    guild BIGINT NOT NULL,
    version BIGINT NOT NULL,
    deadline BIGINT,
    shown_round BIGINT NOT NULL DEFAULT 0,
    snapshot TEXT,
    snapshot_crc BIGINT,
    first_seq BIGINT NOT NULL DEFAULT 1,
    message BIGINT,
    ping BIGINT,
    PRIMARY KEY (channel, table_no)
) {clustered};
CREATE INDEX tables_unfinished ON tables (guild) WHERE deadline IS NOT NULL OR ping IS NOT NULL;

-- One row for each step: a JSON array of its events, of which the last is number `seq`.
CREATE TABLE log (
    channel BIGINT NOT NULL,
    table_no BIGINT NOT NULL,
    seq BIGINT NOT NULL,
    events TEXT NOT NULL,
    crc BIGINT NOT NULL,
    PRIMARY KEY (channel, table_no, seq)
);

-- Where in the log a round's commitment and rules stand. A round that the release of a damaged
-- table skipped has no rules: its rules_seq is 0.
CREATE TABLE rounds (
    channel BIGINT NOT NULL,
    table_no BIGINT NOT NULL,
    round BIGINT NOT NULL,
    commitment_seq BIGINT NOT NULL,
    rules_seq BIGINT NOT NULL,
    PRIMARY KEY (channel, table_no, round)
) {clustered};

-- A player's n-th round. `profit` and `expected` are running totals over the season.
-- `spare` is the wallet just before the payout, which tells grading what moves it could pay for.
CREATE TABLE results (
    player BIGINT NOT NULL,
    n BIGINT NOT NULL,
    at BIGINT NOT NULL,
    channel BIGINT NOT NULL,
    table_no BIGINT NOT NULL,
    round BIGINT NOT NULL,
    bet BIGINT NOT NULL,
    net BIGINT NOT NULL,
    spare BIGINT NOT NULL,
    profit BIGINT NOT NULL,
    expected BIGINT,
    PRIMARY KEY (player, n)
) {clustered};

-- Accuracies are in millionths, and empty below the leaderboard's minimum of decisions.
CREATE TABLE skills (
    id BIGINT PRIMARY KEY,
    guild BIGINT NOT NULL,
    season BIGINT NOT NULL,
    decisions BIGINT NOT NULL,
    correct BIGINT NOT NULL,
    week BIGINT NOT NULL,
    week_decisions BIGINT NOT NULL,
    week_correct BIGINT NOT NULL,
    edge_cost DOUBLE PRECISION NOT NULL,
    mistake_cost DOUBLE PRECISION NOT NULL,
    accuracy BIGINT,
    week_accuracy BIGINT
);
CREATE INDEX skills_by_accuracy ON skills (guild, season, accuracy, id) WHERE accuracy IS NOT NULL;
CREATE INDEX skills_by_week_accuracy ON skills (guild, season, week, week_accuracy, id)
    WHERE week_accuracy IS NOT NULL;

CREATE TABLE mistakes (
    player BIGINT NOT NULL,
    season BIGINT NOT NULL,
    mistake TEXT NOT NULL,
    times BIGINT NOT NULL,
    PRIMARY KEY (player, season, mistake)
) {clustered};

CREATE TABLE actions (
    id {id},
    guild BIGINT NOT NULL,
    at BIGINT NOT NULL,
    manager BIGINT NOT NULL,
    action TEXT NOT NULL,
    target BIGINT,
    detail TEXT NOT NULL
);
CREATE INDEX actions_by_guild ON actions (guild, id);

CREATE TABLE interactions (
    id BIGINT PRIMARY KEY,
    at BIGINT NOT NULL
) {clustered};
