-- `state` is open (also before it starts), ended or cancelled. `rules` and `prizes` are JSON.
-- `repeat_ms` is 0, or how long each one of a weekly series lasts. `message` is the announcement.
-- After the end, `role_passed` becomes 1, 2 if a winner had left the server, or 0 if Discord refused.
-- Last of all, `told` becomes 1.
CREATE TABLE tournaments (
    id {id},
    guild BIGINT NOT NULL,
    channel BIGINT NOT NULL,
    announce_at BIGINT NOT NULL,
    starts_at BIGINT NOT NULL,
    ends_at BIGINT NOT NULL,
    hands BIGINT NOT NULL,
    stack BIGINT NOT NULL,
    rules TEXT NOT NULL,
    prizes TEXT NOT NULL,
    role BIGINT,
    repeat_ms BIGINT NOT NULL,
    state TEXT NOT NULL,
    message BIGINT,
    role_passed BIGINT,
    told BIGINT NOT NULL
);
CREATE UNIQUE INDEX tournaments_open ON tournaments (guild) WHERE state = 'open';
CREATE INDEX tournaments_by_guild ON tournaments (guild, id);

-- `stack` is a row of `players` of its own, which holds the entrant's tournament chips. It plays at
-- one table, whose `channel` is the tournament's id. `place` is set at the end, if they have one.
CREATE TABLE entries (
    player BIGINT NOT NULL,
    tournament BIGINT NOT NULL,
    stack BIGINT NOT NULL,
    table_no BIGINT NOT NULL,
    place BIGINT,
    prize BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (player, tournament)
) {clustered};
CREATE UNIQUE INDEX entries_by_tournament ON entries (tournament, table_no);

-- For a stack, the number of the person who plays it. A stack has no user, name or wallet.
ALTER TABLE players ADD COLUMN owner BIGINT NOT NULL DEFAULT 0;

-- The latest tournament that a person entered. It outlasts an erasure, which so gives no second try.
ALTER TABLE players ADD COLUMN entered BIGINT NOT NULL DEFAULT 0;
ALTER TABLE erased ADD COLUMN entered BIGINT NOT NULL DEFAULT 0;

-- The figures of the week before `week`. They are empty if there were none in that week.
ALTER TABLE players ADD COLUMN last_week_chips BIGINT;
ALTER TABLE players ADD COLUMN last_week_profit BIGINT;
ALTER TABLE skills ADD COLUMN last_week_accuracy BIGINT;
CREATE INDEX players_by_last_week_chips ON players (guild, season, week, last_week_chips, id)
    WHERE last_week_chips IS NOT NULL;
CREATE INDEX players_by_last_week_profit ON players (guild, season, week, last_week_profit, id)
    WHERE last_week_profit IS NOT NULL;
CREATE INDEX skills_by_last_week_accuracy ON skills (guild, season, week, last_week_accuracy, id)
    WHERE last_week_accuracy IS NOT NULL;

-- The top three of each all-time leaderboard, as a reset found them.
CREATE TABLE podiums (
    player BIGINT NOT NULL,
    season BIGINT NOT NULL,
    board TEXT NOT NULL,
    guild BIGINT NOT NULL,
    value BIGINT NOT NULL,
    PRIMARY KEY (player, season, board)
) {clustered};
CREATE INDEX podiums_by_season ON podiums (guild, season);
