-- A seed that a player set in Verify, as a hash. It counts only while `seal` is the table's next.
CREATE TABLE seeds (
    player BIGINT NOT NULL,
    channel BIGINT NOT NULL,
    table_no BIGINT NOT NULL,
    seal TEXT NOT NULL,
    seed TEXT NOT NULL,
    PRIMARY KEY (player, channel, table_no)
) {clustered};
CREATE INDEX seeds_by_table ON seeds (channel, table_no);
