"""Private. What managers see of rules and settings: the setup panel, its forms and summary."""
