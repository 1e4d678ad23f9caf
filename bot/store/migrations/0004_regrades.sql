-- What the table's own moves lost, after a time-out or a closure. It was part of mistake_cost.
ALTER TABLE skills ADD COLUMN forced_cost DOUBLE PRECISION NOT NULL DEFAULT 0;

-- Players whose season is being graded again, because the rule of grading has changed. `totals` is
-- JSON, and holds the new grades of their rounds up to number `graded`. Once that has caught up with
-- players.graded, the totals replace their skills and mistakes, and the row goes.
CREATE TABLE regrades (
    player BIGINT PRIMARY KEY,
    guild BIGINT NOT NULL,
    season BIGINT NOT NULL,
    graded BIGINT NOT NULL,
    totals TEXT NOT NULL
);
CREATE INDEX regrades_by_guild ON regrades (guild, player);

INSERT INTO regrades (player, guild, season, graded, totals)
    SELECT p.id, p.guild, p.season, p.played - p.rounds, '{}'
    FROM players p JOIN skills s ON s.id = p.id AND s.season = p.season;
