-- The podium's message, which is edited when there is news of the prize role.
ALTER TABLE tournaments ADD COLUMN podium BIGINT;

-- Why the prize role has not passed on, if something is in the way.
ALTER TABLE tournaments ADD COLUMN role_trouble TEXT;

-- When the first of a weekly series started. It is 0 in that first one.
ALTER TABLE tournaments ADD COLUMN series_start BIGINT NOT NULL DEFAULT 0;
