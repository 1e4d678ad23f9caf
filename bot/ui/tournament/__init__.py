"""Private. A tournament's screens, and getting them to Discord."""
