-- Mistakes and managers' actions were stored as English sentences. The Python step beside this file
-- turns them into facts.

ALTER TABLE mistakes RENAME TO mistake_sentences;

-- `hand` is hard, soft, pair or insurance. `total` is one card's value for a pair, and 0 for
-- insurance. An ace is 1. `best` is the move that was due.
CREATE TABLE mistakes (
    player BIGINT NOT NULL,
    season BIGINT NOT NULL,
    move TEXT NOT NULL,
    hand TEXT NOT NULL,
    total BIGINT NOT NULL,
    upcard BIGINT NOT NULL,
    best TEXT NOT NULL,
    times BIGINT NOT NULL,
    PRIMARY KEY (player, season, move, hand, total, upcard, best)
) {clustered};

-- A JSON object, whose keys depend on `action`.
ALTER TABLE actions RENAME COLUMN detail TO facts;
