"""Private. Copying a whole database, and putting a copy in its place."""
