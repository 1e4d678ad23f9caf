-- The language of a table's message in a DM with the bot, so that a restart can redraw it.
ALTER TABLE tables ADD COLUMN language TEXT;
