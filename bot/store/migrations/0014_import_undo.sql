-- The interaction that brought the file, while that file is kept. Each choice in a preview makes a
-- new import of the same upload.
ALTER TABLE imports ADD COLUMN upload BIGINT NOT NULL DEFAULT 0;
ALTER TABLE imports ADD COLUMN choices TEXT NOT NULL DEFAULT '{}';
ALTER TABLE imports ADD COLUMN counts_stakes BIGINT NOT NULL DEFAULT 0;
ALTER TABLE imports ADD COLUMN undo_until BIGINT NOT NULL DEFAULT 0;
ALTER TABLE imports ADD COLUMN undone BIGINT NOT NULL DEFAULT 0;
ALTER TABLE imports ADD COLUMN shortfall TEXT NOT NULL DEFAULT '0';

-- An uploaded file, compressed and in Base64, for as long as its preview is open.
CREATE TABLE import_files (
    upload BIGINT NOT NULL,
    part BIGINT NOT NULL,
    data TEXT NOT NULL,
    PRIMARY KEY (upload, part)
);

-- What an import added to each wallet, for as long as it can be undone.
CREATE TABLE import_changes (
    player BIGINT NOT NULL,
    import_id BIGINT NOT NULL,
    amount BIGINT NOT NULL,
    opened_wallet BIGINT NOT NULL,
    PRIMARY KEY (player, import_id)
) {clustered};
CREATE INDEX import_changes_by_import ON import_changes (import_id, player);

INSERT INTO jobs (guild, kind, subject, due, facts) SELECT guild, 'import', id, 0, '{}' FROM imports;
