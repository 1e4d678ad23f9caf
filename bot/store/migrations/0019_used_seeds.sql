-- The hash of every seed that was sent, with the seal that it was first sent for, if there was one.
CREATE TABLE used_seeds (
    seed TEXT NOT NULL PRIMARY KEY,
    player BIGINT NOT NULL,
    seal TEXT NOT NULL
) {clustered};
CREATE INDEX used_seeds_by_player ON used_seeds (player);
INSERT INTO used_seeds (seed, player, seal)
SELECT seed, MIN(player), CASE WHEN MIN(seal) = MAX(seal) THEN MIN(seal) ELSE '' END
FROM seeds GROUP BY seed;

-- A row of `seeds` now goes when its round is dealt with it, or its player is told that it was not.
-- So keep those that still wait: their seal is among a table's latest events, and has not dealt.
DELETE FROM seeds WHERE NOT EXISTS (
    SELECT 1 FROM tables t JOIN log l ON l.channel = t.channel AND l.table_no = t.table_no
    WHERE t.channel = seeds.channel AND t.table_no = seeds.table_no
    AND l.seq >= COALESCE((
        SELECT MAX(r.commitment_seq) FROM rounds r
        WHERE r.channel = seeds.channel AND r.table_no = seeds.table_no
    ), 0)
    AND l.events LIKE '%' || seeds.seal || '%'
    AND COALESCE(t.snapshot, '') NOT LIKE '%' || seeds.seal || '%'
);
ALTER TABLE seeds ADD COLUMN round BIGINT NOT NULL DEFAULT 0;
UPDATE seeds SET round = 1 + COALESCE((
    SELECT MAX(r.round) FROM rounds r
    WHERE r.channel = seeds.channel AND r.table_no = seeds.table_no
), 0);
