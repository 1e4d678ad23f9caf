"""Private. Pictures: the cards, their emojis, and the charts."""
