"""Making backups of either database, restoring them, and letting old copies expire."""
