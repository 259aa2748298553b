"""The parts that a game hands to the shared runtime."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import or_
from random import Random
from typing import Annotated, Any, Protocol

from pydantic import Field, TypeAdapter

from models.games.commands import Leave, Look
from models.games.events import Started
from models.games.machine import Command, Event, Machine, View
from models.games.settings import StudySettings

Think = Callable[[], float]  # draws the seconds that a person takes over a choice


class ScriptedPlayer(Protocol):
    """Stands in for a participant in rehearsals and tests. It sees only what a browser sees."""

    def notice(self, view: View, think: Think) -> float | None:
        """Take in a view while idle. Return the seconds until it acts, or None to go on waiting."""

    def act(self, view: View) -> Command | None:
        """The command for the view as it stands by then, if one is still called for."""


@dataclass(frozen=True)
class Design:
    settings: type[StudySettings]
    door: Callable[[Any, int], Machine]  # from the settings and the session's number of places
    game: Callable[[Any, Started], Machine]
    commands: tuple[type[Command], ...]
    move: type[Command]  # the command whose choice becomes data
    move_events: tuple[type[Event], ...]  # what it is stored as
    player: Callable[[Any, str, Random], ScriptedPlayer]  # from the settings and a model's name
    default_model: str

    @cached_property
    def parse(self) -> Callable[[str], Command]:
        """Reads a browser's message, or raises ValueError."""
        union: Any = reduce(or_, (Look, Leave, *self.commands))
        return TypeAdapter(Annotated[union, Field(discriminator="type")]).validate_json
