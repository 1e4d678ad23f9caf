-- The servers that the bot has been in, and the Discord application that was last seen in each.
-- Only that application can find that it was removed. `absent_ms` is its running time since then.
CREATE TABLE memberships (
    guild BIGINT PRIMARY KEY,
    application BIGINT NOT NULL,
    absent_ms BIGINT NOT NULL DEFAULT 0
) {clustered};
