-- The leaderboards leave out the banned, and managers list them.
CREATE INDEX players_banned ON players (guild, id) WHERE banned = 1;
