-- A shard of the process that took the table's last step. A personal table has no server whose id
-- could say which process must run its timer.
ALTER TABLE tables ADD COLUMN shard BIGINT NOT NULL DEFAULT 0;
