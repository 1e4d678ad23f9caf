-- The trainer's course. A reset of a server's economy changes none of this.

-- When a player first passed each stage, from 1 to 6.
CREATE TABLE course_stages (
    player BIGINT NOT NULL,
    stage BIGINT NOT NULL,
    passed_at BIGINT NOT NULL,
    PRIMARY KEY (player, stage)
) {clustered};
