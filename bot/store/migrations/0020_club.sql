-- Points, trophies and achievements. A reset of a server's economy changes none of this.
-- Days and months are counted from January 1970, in the server's time zone.

-- What one source gave a player in one day, from `chances` such as decisions or a puzzle's hands.
-- `slot` is that day too, except for a puzzle: then it is the puzzle's own day, which is in UTC.
CREATE TABLE points (
    player BIGINT NOT NULL,
    slot BIGINT NOT NULL,
    source TEXT NOT NULL,
    guild BIGINT NOT NULL,
    month BIGINT NOT NULL,
    day BIGINT NOT NULL,
    chances BIGINT NOT NULL,
    points BIGINT NOT NULL,
    PRIMARY KEY (player, slot, source)
) {clustered};
CREATE INDEX points_by_day ON points (guild, day, source, points);

-- A month's sum of `points`, if above 0. `trophy` is 1, 2 or 3 for the winners, and otherwise 0.
CREATE TABLE scores (
    player BIGINT NOT NULL,
    month BIGINT NOT NULL,
    guild BIGINT NOT NULL,
    points BIGINT NOT NULL,
    trophy BIGINT NOT NULL DEFAULT 0,
    PRIMARY KEY (player, month)
) {clustered};
CREATE INDEX scores_by_points ON scores (guild, month, points, player);

-- `day` is when it was earned or, for a moment that can come again, when it last did.
CREATE TABLE achievements (
    player BIGINT NOT NULL,
    achievement BIGINT NOT NULL,
    guild BIGINT NOT NULL,
    day BIGINT NOT NULL,
    PRIMARY KEY (player, achievement)
) {clustered};
CREATE INDEX achievements_by_day ON achievements (guild, day, achievement);

-- `counted` is the number of the last round that has had its points. `run` is right decisions in
-- a row, and `puzzle_run` days in a row up to the latest puzzle. `unnamed` is 1 for someone who
-- has asked to be left out of the daily post.
CREATE TABLE profiles (
    player BIGINT PRIMARY KEY,
    counted BIGINT NOT NULL,
    run BIGINT NOT NULL,
    best_run BIGINT NOT NULL,
    puzzle_run BIGINT NOT NULL,
    unnamed BIGINT NOT NULL
);

-- `crowned` is the latest month whose trophies are given. `posted` is the latest day whose post is
-- settled, and `sent_at` when one was last sent off. `refused_in` is the channel where Discord
-- refused the latest, or 0.
CREATE TABLE clubs (
    guild BIGINT PRIMARY KEY,
    crowned BIGINT NOT NULL DEFAULT 0,
    posted BIGINT NOT NULL DEFAULT 0,
    sent_at BIGINT NOT NULL DEFAULT 0,
    refused_in BIGINT NOT NULL DEFAULT 0
);

-- The achievement that a table has yet to tell the player of, or 0.
ALTER TABLE players ADD COLUMN untold_achievement BIGINT NOT NULL DEFAULT 0;

-- Grading the season again finds the achievements in its rounds.
DELETE FROM regrades;
INSERT INTO regrades (player, guild, season, graded, totals)
    SELECT p.id, p.guild, p.season, p.played - p.rounds, '{}'
    FROM players p JOIN skills s ON s.id = p.id AND s.season = p.season;

-- This season's gifts and pots from other players, less those to them. The balance board leaves it
-- out where it is above 0.
ALTER TABLE players ADD COLUMN received BIGINT NOT NULL DEFAULT 0;
UPDATE players SET received = (
    SELECT COALESCE(SUM(l.wallet), 0) FROM ledger l
    WHERE l.player = players.id AND l.reason IN ('gift', 'gave') AND l.at >= COALESCE(
        (SELECT season_at FROM servers s WHERE s.guild = players.guild), 0
    )
) WHERE user_id IS NOT NULL AND id IN (SELECT player FROM ledger WHERE reason IN ('gift', 'gave'));
DROP INDEX players_by_chips;
CREATE INDEX players_by_chips ON players (guild, season, (
    CASE WHEN received <= 0 THEN balance + staked
    WHEN received < balance + staked THEN balance + staked - received ELSE 0 END
), id) WHERE user_id IS NOT NULL AND has_wallet = 1;
