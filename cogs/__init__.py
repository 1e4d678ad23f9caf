"""Private. One package for each feature.

A feature has up to four parts, each a module or a folder: `cog` reads the interaction, `screens`
draws the answer, `logic` decides, and `queries` has the SQL. The last two import no Discord.
`cog.setup(parts)` makes the feature and returns its cogs.
"""

FEATURES = (
    "table",
    "wallet",
    "privacy",
    "records",
    "learning",
    "tournaments",
    "matches",
    "club",
    "proof",
    "admin",
    "imports",
    "shop",
    "welcome",
)
