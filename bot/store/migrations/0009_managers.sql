-- The leaderboards leave out the banned, and managers list them.
CREATE INDEX players_banned ON players (guild, id) WHERE banned = 1;

-- When the latest reset was, so that an account which catches up later is dated rightly.
ALTER TABLE servers ADD COLUMN season_at BIGINT NOT NULL DEFAULT 0;
UPDATE servers SET season_at = COALESCE(
    (SELECT MAX(at) FROM actions a WHERE a.guild = servers.guild AND a.action = 'reset'), 0
);

-- The time of a reset that the player has not been told of, or 0.
ALTER TABLE players ADD COLUMN untold_reset BIGINT NOT NULL DEFAULT 0;

-- The rules that a table's message gives for its next round. NULL: those in its log.
ALTER TABLE tables ADD COLUMN shown_rules TEXT;
