"""What managers see of their rules and settings: the setup panel, its forms and its words."""
