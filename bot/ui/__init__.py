"""Private. Embeds, buttons, pictures, and keeping a table's message current."""
