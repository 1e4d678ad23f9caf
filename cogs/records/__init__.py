"""Private. How people have played: statistics, history and leaderboards."""
