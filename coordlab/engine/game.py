"""The whole contract between a game and coordlab."""

import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from importlib import import_module
from operator import or_
from pathlib import Path
from random import Random
from typing import Annotated, Any, Literal

from pydantic import Field, TypeAdapter

from coordlab.engine.charts import Charts
from coordlab.engine.commands import Leave, Look
from coordlab.engine.events import Started
from coordlab.engine.lobby.guest import ViaLobby
from coordlab.engine.lobby.machine import Lobby
from coordlab.engine.lobby.messages import Ready
from coordlab.engine.lobby.settings import GroupSettings
from coordlab.engine.machine import Command, Event, Machine, ScriptedPlayer
from coordlab.engine.quality import Qualities
from coordlab.engine.records import GroupLog
from coordlab.engine.settings import StudySettings
from coordlab.engine.tables import NETWORKS, Table, Tables
from models.errors import InputError, blame

Science = Literal["analysis", "prediction", "protocol", "simulation"]


@dataclass(frozen=True)
class Question:
    """Of the comprehension check."""

    name: str
    text: str
    options: tuple[str, ...]
    answer: int  # the right option, from 0
    hint: str


@dataclass(frozen=True, kw_only=True, eq=False)
class Game:
    """A game's package holds one, as GAME, beside its three templates and its `static` folder."""

    settings: type[StudySettings]
    machine: Callable[[Any, Started], Machine]  # made for each group, from the settings
    commands: tuple[type[Command], ...]  # what browsers may send. The first is the game's move.
    moves: tuple[type[Event], ...]  # what that is stored as
    player: Callable[[Any, str, Random], ScriptedPlayer]  # from the settings and a model's name
    tables: tuple[Table, ...]
    rows: Callable[[GroupLog, Any, Qualities], Tables]
    questions: Sequence[Question] = ()
    presets: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # changes, by study
    admission: Callable[[Any, int], Machine] = Lobby  # from the settings and the places
    charts: type[Charts] = Charts
    default_model: str = "default"
    disguise: str = ""  # shown in addresses, if the game's name would give the study away
    # Each names a module, or `module:name`. They are imported late, since the server needs none.
    analysis: str = ""
    prediction: str = ""
    protocol: str = ""
    simulation: str = ""

    def __post_init__(self) -> None:
        tables = (table.name for table in self.tables if table is not NETWORKS)
        for name in (*tables, *(self.presets.keys() - {self.name})):
            if not name.startswith(f"{self.name}_"):
                raise InputError(f"its table or preset {name!r} must start with {self.name}_")
        if self.admission is Lobby and not issubclass(self.settings, GroupSettings):
            raise InputError("a game with a lobby needs settings that derive from GroupSettings")

    @property
    def name(self) -> str:
        return self.settings.game

    @property
    def name_in_url(self) -> str:
        return self.disguise or self.name

    @property
    def folder(self) -> Path:
        return Path(str(sys.modules[self.settings.__module__].__file__)).parent

    @cached_property
    def parse(self) -> Callable[[str], Command]:
        """Reads a browser's message, or raises ValueError."""
        union: Any = reduce(or_, (Look, Leave, Ready, *self.commands))
        return TypeAdapter(Annotated[union, Field(discriminator="type")]).validate_json

    def new_player(self, settings: StudySettings, model: str | None, rng: Random) -> ScriptedPlayer:
        player = self.player(settings, model or self.default_model, rng)
        return ViaLobby(player) if self.admission is Lobby else player

    def blame(self, error: Exception) -> str:
        """One line on an error, with its place in the game's own code."""
        return blame(self.name, error, self.folder)

    def load(self, part: Science) -> Any:
        module, _, name = getattr(self, part).partition(":")
        if not module:
            raise InputError(f"the game {self.name} has no {part}")
        loaded = import_module(module, sys.modules[self.settings.__module__].__package__)
        return getattr(loaded, name) if name else loaded
