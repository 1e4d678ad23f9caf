-- The trainer and the daily puzzle. A reset of a server's economy changes none of this.

-- `question` and `answer` are the latest ones, by their numbers in a button's id.
CREATE TABLE training (
    player BIGINT PRIMARY KEY,
    answered BIGINT NOT NULL,
    correct BIGINT NOT NULL,
    streak BIGINT NOT NULL,
    best_streak BIGINT NOT NULL,
    question BIGINT NOT NULL,
    answer BIGINT NOT NULL
);

-- A cell of the chart, named as in `mistakes`. Rules that give it another `move` make it another
-- thing to learn. `run` is the right answers since the last wrong one, and `at_tables` how many of
-- the player's mistakes in real play this row has taken into account.
CREATE TABLE training_cells (
    player BIGINT NOT NULL,
    hand TEXT NOT NULL,
    total BIGINT NOT NULL,
    upcard BIGINT NOT NULL,
    move TEXT NOT NULL,
    run BIGINT NOT NULL,
    missed BIGINT NOT NULL,
    at_tables BIGINT NOT NULL,
    PRIMARY KEY (player, hand, total, upcard, move)
) {clustered};

-- `day` counts UTC days from 1970. `moves` are the answers so far, with spaces between them, and
-- `marks` has a 1 for each that was right and a 0 for each that was not.
CREATE TABLE puzzles (
    player BIGINT NOT NULL,
    day BIGINT NOT NULL,
    guild BIGINT NOT NULL,
    moves TEXT NOT NULL,
    marks TEXT NOT NULL,
    shared_at BIGINT NOT NULL,
    PRIMARY KEY (player, day)
) {clustered};
CREATE INDEX puzzles_by_day ON puzzles (guild, day, marks);

-- The latest puzzle that a person began. It outlasts an erasure, which so gives no second try.
ALTER TABLE players ADD COLUMN puzzle_day BIGINT NOT NULL DEFAULT 0;
ALTER TABLE erased ADD COLUMN puzzle_day BIGINT NOT NULL DEFAULT 0;
