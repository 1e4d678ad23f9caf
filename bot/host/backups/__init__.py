"""Making backups of either database, letting old copies expire, and what a restore keeps."""
