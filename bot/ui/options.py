"""Options of a slash command that are made from a table, such as the rules."""

import inspect
from collections.abc import Callable, Mapping
from inspect import Parameter
from typing import Any, NamedTuple, TypeVar, cast

from discord import app_commands

F = TypeVar("F", bound=Callable[..., Any])

MOST_OPTIONS = 25  # Discord's limit for one command


class SlashOption(NamedTuple):
    name: str
    annotation: object
    description: str


def with_options(options: Mapping[str, SlashOption]) -> Callable[[F], F]:
    """Turn a cog command's `**keywords` into these options, or the first of them that fit.

    They come before its keyword-only parameters. An option that is left out is passed as None.
    """

    def decorate(command: F) -> F:
        cog, context, *own, _ = inspect.signature(command).parameters.values()
        keys = list(options)[: MOST_OPTIONS - len(own)]
        at = sum(parameter.kind is not Parameter.KEYWORD_ONLY for parameter in own)
        own[at:at] = [
            Parameter(key, Parameter.KEYWORD_ONLY, default=None, annotation=options[key].annotation)
            for key in keys
        ]
        cast(Any, command).__signature__ = inspect.Signature([cog, context, *own])
        app_commands.rename(**{key: options[key].name for key in keys})(command)
        return app_commands.describe(**{key: options[key].description for key in keys})(command)

    return decorate
