-- 1 from a table's every step until its picture is known to have arrived, so that a start can mend
-- a screen that a kill left behind. It has no index, which every press would have to rewrite.
ALTER TABLE tables ADD COLUMN unshown BIGINT NOT NULL DEFAULT 0;
