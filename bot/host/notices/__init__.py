"""Private. Telling the application's owner, in a DM, when a person is needed."""
