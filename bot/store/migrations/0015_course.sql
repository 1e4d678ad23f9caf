-- The trainer's course. A reset of a server's economy changes none of this.

-- When a player first passed each stage, from 1 to 6.
CREATE TABLE course_stages (
    player BIGINT NOT NULL,
    stage BIGINT NOT NULL,
    passed_at BIGINT NOT NULL,
    PRIMARY KEY (player, stage)
) {clustered};

-- A player who has begun the course. `rules` is JSON, or '' for those of the channel. `marks` has a
-- 1 or a 0 for each answer of their latest test. `shoe` is JSON: the whole shoe that they are
-- playing. `bets` and `bankroll` are for "What is it worth?", which without bets takes the course's.
CREATE TABLE learners (
    player BIGINT PRIMARY KEY,
    rules TEXT NOT NULL,
    marks TEXT NOT NULL,
    shoe TEXT NOT NULL,
    bets TEXT NOT NULL,
    bankroll BIGINT NOT NULL
);

-- A mistake at a table that no cell of the chart asks about, as the hand had more cards or fewer
-- moves. `cards` are the latest hand's values, and they and `moves` have spaces between them.
CREATE TABLE missed_hands (
    player BIGINT NOT NULL,
    hand TEXT NOT NULL,
    total BIGINT NOT NULL,
    upcard BIGINT NOT NULL,
    moves TEXT NOT NULL,
    cards TEXT NOT NULL,
    run BIGINT NOT NULL,
    PRIMARY KEY (player, hand, total, upcard, moves)
) {clustered};

-- Grading now marks a cell as missed itself. Mark those whose mistakes no answer has caught up with.
INSERT INTO training_cells (player, hand, total, upcard, move, run, missed, at_tables)
    SELECT DISTINCT player, hand, total, upcard, best, 0, 1, 0 FROM (
        SELECT *, SUM(times) OVER (PARTITION BY player, hand, total, upcard) AS in_cell FROM (
            SELECT m.player, m.hand, m.upcard, m.best, m.times, CASE
                WHEN m.hand = 'hard' AND m.total < 7 THEN 7
                WHEN m.hand = 'hard' AND m.total > 18 THEN 18
                ELSE m.total END AS total
            FROM mistakes m JOIN players p ON p.id = m.player AND p.season = m.season
        ) this_season
    ) made
    WHERE NOT EXISTS (
        SELECT 1 FROM training_cells c
        WHERE c.player = made.player AND c.hand = made.hand AND c.total = made.total
            AND c.upcard = made.upcard AND c.at_tables >= made.in_cell
    )
    ON CONFLICT (player, hand, total, upcard, move) DO UPDATE SET run = 0, missed = 1;
-- Nothing reads `at_tables` after this. It stays, since SQLite before 3.35 cannot remove a column.
