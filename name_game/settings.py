"""Settings of the name game."""

import re
from collections.abc import Mapping
from decimal import Decimal
from functools import lru_cache, partial
from pathlib import Path
from random import Random
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from coordlab.engine import GroupSettings, Limit, Money, Seconds
from models.edge_list import read_edge_list
from models.errors import InputError
from models.learners import Learner
from models.learners.catalog import carried_model, find_model, is_tipping_only
from models.learners.mixtures import ModelName
from models.names import COMMON_NAMES, STOCK_NAMES, likeness, normalise, objection
from models.networks import Edges, Topology, check_edges, check_network, seats_for, unreachable_seat

Name = Annotated[str, Field(max_length=200), AfterValidator(normalise)]
Seat = Annotated[int, Field(ge=1)]


def _one_model(name: str) -> str:
    if not re.fullmatch(r"\w+|(\./)?\w[\w/-]*\.json", name):
        raise ValueError("give a model's name, or a fitted file's path from beside studies.toml")
    return name


@lru_cache(maxsize=16)
def _likenesses(names: tuple[str, ...]) -> set[str]:
    return set(map(likeness, names))


class NameGameSettings(GroupSettings):
    pictures: ClassVar[tuple[str, ...]] = ("face",)
    treatable: ClassVar[tuple[str, ...]] = (
        *("players", "bots", "network", "degree", "rewiring", "edges", "pairing"),
        *("confederates", "confederate_share", "trigger_round", "bot_model", "bot_memory"),
    )

    network: Topology = Field(
        "complete", description="`complete`, `lattice`, `random`, `small_world` or `custom`."
    )
    degree: int = Field(
        4, le=100, description="Neighbours of a seat in a lattice, random or small-world network."
    )
    rewiring: float = Field(0.1, ge=0, le=1, description="Share of a small world's edges moved.")
    edges: list[tuple[Seat, Seat]] = Field(
        [],
        max_length=200_000,
        description="A custom network, as pairs of seats from 1. Or name a file as `edge_list`.",
    )
    pairing: Literal["free", "lockstep"] = Field(
        "free",
        description="`free` pairs neighbours as they come free. `lockstep` pairs all at once.",
    )
    rounds: int = Field(
        25, ge=1, le=1000, description="The game ends when everyone has played this many."
    )
    max_rounds: int = Field(
        0, ge=0, description="Or when anyone has played this many. 0 means twice `rounds`."
    )
    game_seconds: Limit = Field(3600.0, description="No pair is formed after this long.")
    start_seconds: Seconds = Field(3.0, description="Pause before the first round.")
    round_seconds: Limit = Field(20.0, description="Time to answer.")
    feedback_seconds: Seconds = Field(2.0, description="Pause on a round's result.")
    rematch_seconds: Limit = Field(
        3.0, description="Wait for someone else before meeting the last partner again."
    )
    blanks_to_drop: int = Field(
        3, ge=1, description="Unanswered rounds running that drop a player."
    )
    absence_seconds: Limit = Field(
        60.0, description="A closed tab or a lost connection drops a player after this long."
    )
    reward: Money = Field(Decimal("0.10"), description="Earned for a match.")
    penalty: Money = Field(
        Decimal("0.05"), description="Lost on a miss. The total never falls below zero."
    )
    history_rounds: int = Field(12, ge=1, le=200, description="Own past rounds shown on screen.")
    face: str = Field(
        "", description="A JPEG, PNG or WebP file to show in place of the built-in drawing."
    )
    max_letters: int = Field(20, ge=1, le=60, description="The longest name.")
    one_word: bool = Field(True, description="A name is one word of letters. Off allows any text.")
    name_list: list[Name] = Field(
        [], max_length=100, description="If given, the only names, in each player's own order."
    )
    spellings: list[Annotated[str, Field(max_length=200)]] = Field(
        [], max_length=100, description="How listed names are shown. `name_list` fills it in."
    )
    blocked_names: list[Name] = Field([], max_length=10_000, description="Names that are refused.")
    stand_ins: bool = Field(False, description="A bot takes over a dropout's seat and memory.")
    bot_model: Annotated[ModelName, AfterValidator(_one_model)] = Field(
        "tp", description="The model that bots play by."
    )
    bot_memory: int = Field(12, ge=1, le=1000, description="The size of their memory.")
    bot_names: int = Field(
        10,
        ge=1,
        le=len(COMMON_NAMES),
        description="A bot starts with one of this many names in memory, with weight 1/rank. "
        "One whose model invents names, as `fitted` does, has 250.",
    )
    bot_seconds: Limit = Field(3.5, description="Their mean time to answer.")
    bots_keep_pace: bool = Field(
        True,
        description="Bots copy people's recent answer times once there are some, so that they are "
        "met no more or less often than their share of the seats.",
    )
    confederates: int = Field(0, ge=0, description="Seats held by confederates.")
    confederate_share: float | None = Field(
        None, ge=0, lt=1, description="If given, decides `confederates`, as a share of `players`."
    )
    consensus_share: float = Field(
        0.9, gt=0.5, le=1, description="Confederates turn once this share last said one name."
    )
    trigger_round: int = Field(
        35, ge=0, description="Or once the others have played this many rounds on average."
    )
    confederate_name: Name = Field(
        "", description="The name that they turn to, unless it leads. Empty picks an unused one."
    )

    @model_validator(mode="after")
    def _check_design(self) -> Self:
        check_network(self.network, self.players, self.degree)
        if self.network == "custom":
            self._check_edges()
        elif self.edges and not self.treatments:
            raise InputError(f"edges are given, so network must be custom, not {self.network}")
        if 0 < self.max_rounds < self.rounds:
            raise InputError(f"max_rounds ({self.max_rounds}) is below rounds ({self.rounds})")
        if self.confederate_seats and self.trigger_round >= self.rounds:
            raise InputError(
                f"trigger_round ({self.trigger_round}) must be below rounds ({self.rounds}), "
                "or the confederates may never turn"
            )
        if len(self.stock_names()) < max(2, len(self.name_list)):
            raise InputError("name_list needs two or more different names, each of them allowed")
        if self.confederate_name and (hint := self.objection_to(self.confederate_name)):
            raise InputError(f"confederate_name is not a name that players may use: {hint}")
        return self

    def _check_edges(self) -> None:
        check_edges(self.players, self.edges)
        if (apart := unreachable_seat(self.players, self.custom_edges())) is not None:
            raise InputError(f"edges: no path joins seat 1 to seat {apart + 1}")

    @classmethod
    def read_files(cls, changes: Mapping[str, Any], folder: Path) -> dict[str, Any]:
        changes = dict(changes)
        if "edge_list" in changes:
            edges = read_edge_list(folder / str(changes.pop("edge_list")))
            seats = max(map(max, edges))
            changes = {"network": "custom", "players": seats, "edges": edges} | changes
        if isinstance(treatments := changes.get("treatments"), list):
            changes["treatments"] = [
                cls.read_files(one, folder) if isinstance(one, dict) else one for one in treatments
            ]
        if changes.get("face") and not (face := folder / str(changes["face"]).strip()).is_file():
            raise InputError(f"setting face: {face} is not a JPEG, PNG or WebP file")
        return changes

    def changed(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        """What is inherited gives way to a change that says otherwise."""
        overruled: dict[str, Any] = {}
        if "confederates" in changes:
            if changes.get("confederate_share") and changes["confederates"] != self.confederates:
                raise InputError("give confederates or confederate_share, not both")
            overruled["confederate_share"] = None
        if changes.get("network", "custom") != "custom":
            overruled["edges"] = []
        if isinstance(listed := changes.get("name_list"), list | tuple):
            overruled["spellings"] = [name for name in map(str, listed) if not name.islower()]
        return super().changed(overruled | dict(changes))

    def check_runnable(self) -> None:
        super().check_runnable()
        if self.game_seconds <= self.start_seconds:
            raise InputError("game_seconds must be above start_seconds, or no pair is ever formed")
        if len(set(map(likeness, self.name_list))) < len(self.name_list):
            raise InputError("name_list has two spellings of one name")
        for variant in self.variants():
            if variant.confederate_share and not variant.confederate_seats:
                raise InputError(f"confederate_share rounds to none of {variant.players} players")
            try:
                model = find_model(variant.bot_model)
                for rule in model:
                    Learner(rule, memory=variant.bot_memory)
                if is_tipping_only(model):
                    raise InputError(f"{variant.bot_model} needs an established convention")
            except InputError as error:
                raise InputError(f"setting bot_model: {error}") from None

    def unused(self) -> set[str]:
        applies = {
            "degree": self.network not in ("complete", "custom"),
            "rewiring": self.network == "small_world",
            "trigger_round": self.confederate_seats > 0,
            "bot_model": self.disclosures()["bots"],
            "bot_memory": self.disclosures()["bots"],
        }
        return {name for name, used in applies.items() if not used}

    def bot_models(self) -> set[str]:
        return {variant.bot_model for variant in self.variants()}

    @property
    def confederate_seats(self) -> int:
        if self.confederate_share is None:
            return self.confederates
        return seats_for(self.confederate_share, self.players)

    @property
    def people_seats(self) -> int:
        return super().people_seats - self.confederate_seats

    @property
    def round_cap(self) -> int:
        return self.max_rounds or 2 * self.rounds

    def custom_edges(self) -> Edges:
        """Each edge once, with seats from 0."""
        return sorted([a - 1, b - 1] for a, b in {tuple(sorted(edge)) for edge in self.edges})

    def new_learner(self, model: str | None = None, seed: int = 0) -> Learner:
        rules = model or carried_model(self.bot_model, self._rules)
        return Learner(rules, memory=self.bot_memory, seed=seed)

    def objection_to(self, name: str) -> str | None:
        if self.name_list and name not in self.name_list:
            return "Please choose one of the names shown."
        if likeness(name) in _likenesses(tuple(self.blocked_names)):
            return "That name is not allowed. Please choose another."
        return objection(name, self.max_letters, self.one_word)

    def stock_names(self, stock: int = 0) -> list[str]:
        """The names that a bot can think of. A rule may have a larger `stock` than the usual."""
        names = dict.fromkeys(self.name_list or STOCK_NAMES[: stock or len(COMMON_NAMES)])
        return [name for name in names if not self.objection_to(name)]

    def think_of(self, rng: Random, stock: int = 0) -> str:
        """A bot's own idea. No name of a closed list is favoured, as each sees its own order."""
        if self.name_list:
            return rng.choice(self.name_list)
        names = self.stock_names(stock)[: stock or self.bot_names]
        return rng.choices(names, [1 / rank for rank in range(1, len(names) + 1)])[0]

    def disclosures(self) -> dict[str, bool]:
        return {
            "bots": super().disclosures()["bots"] or self.stand_ins,
            "confederates": any(variant.confederate_seats for variant in self.variants()),
        }

    def moves_expected(self, people: int) -> int:
        return self.people_seated(people) * self.rounds

    def hurried(self, dropouts: bool) -> dict[str, Any]:
        patience = {"round_seconds": 3, "absence_seconds": 4, "feedback_seconds": 0.1}
        waits = {"start_seconds": 0, "feedback_seconds": 0.001, "rematch_seconds": 0.2}
        # At this pace, one player's hiccup would let the others race to the usual cap.
        cap = {"max_rounds": self.max_rounds or 10 * self.rounds}
        hurried = waits | cap | {"bot_seconds": 0.02, "manual_start": False}
        return hurried | patience if dropouts else hurried

    def next_name(self, learner: Learner, rng: Random) -> str:
        name: str = learner.choose(rng, partial(self.think_of, stock=learner.rule.stock))
        return name
