-- A manager, or someone banned before they ever played, has a record but no wallet yet.
ALTER TABLE players ADD COLUMN has_wallet BIGINT NOT NULL DEFAULT 1;
ALTER TABLE erased ADD COLUMN has_wallet BIGINT NOT NULL DEFAULT 1;

-- The chips boards count stakes on a table as their player's, and list only wallets.
UPDATE players SET week_chips = week_chips + staked WHERE staked > 0;
DROP INDEX players_by_balance;
DROP INDEX players_by_week_chips;
CREATE INDEX players_by_chips ON players (guild, season, (balance + staked), id)
    WHERE user_id IS NOT NULL AND has_wallet = 1;
CREATE INDEX players_by_week_chips ON players (guild, season, week, week_chips, id)
    WHERE user_id IS NOT NULL AND has_wallet = 1;
