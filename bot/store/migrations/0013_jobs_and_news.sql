-- Work that must happen once. A row is written with whatever causes it, and deleted when it is done.
CREATE TABLE jobs (
    guild BIGINT NOT NULL,
    kind TEXT NOT NULL,
    subject BIGINT NOT NULL,
    due BIGINT NOT NULL,
    facts TEXT NOT NULL,
    PRIMARY KEY (guild, kind, subject)
) {clustered};

-- Chips that managers have taken from a player, who has not been told yet.
ALTER TABLE players ADD COLUMN untold_loss BIGINT NOT NULL DEFAULT 0;

-- A checksum of the new rules that a player has been told of since their last bet, or 0.
ALTER TABLE players ADD COLUMN told_rules BIGINT NOT NULL DEFAULT 0;

CREATE INDEX players_by_owner ON players (owner) WHERE owner <> 0;
