"""Private. The one message that greets a server which has just added the bot."""
