"""Why a member's role could not be changed. bot/ui/roles.py finds that out, and says it."""

from enum import StrEnum


class RoleTrouble(StrEnum):
    """These words are stored."""

    LEFT = "left"  # the member is not in the server
    DELETED = "deleted"
    MANAGED = "managed"  # it is @everyone, or belongs to a bot or an integration
    POWERS = "powers"  # it carries a moderator's
    PERMISSION = "permission"  # the bot lacks Manage Roles, or a higher role
    TWO_FACTOR = "two-factor"  # the server requires it, and the bot's owner has none
    DISCORD = "discord"  # it failed or did not answer, which is nobody's to fix

    @property
    def is_final(self) -> bool:
        """Say whether trying again is no use."""
        return self in (RoleTrouble.LEFT, RoleTrouble.DELETED, RoleTrouble.MANAGED)
