"""Cutcard, a Discord blackjack bot.

`bot.cards` is the only public Python interface. Every other module, and the `cogs` package, is
private and may change in any release.
"""
