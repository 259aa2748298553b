"""For any game's tests: a session on a fake clock, and tests of the contract to inherit."""

import json
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from difflib import get_close_matches
from random import Random
from typing import Any, ClassVar

from coordlab import engine
from coordlab.catalog import find_game
from coordlab.engine import (
    Command,
    Event,
    Left,
    Qualities,
    Record,
    ResponseQuality,
    Think,
    View,
    commands,
)
from coordlab.engine.autoplay import autoplay
from coordlab.engine.events import Opened
from coordlab.engine.person import Person
from coordlab.engine.session import Session, Step
from coordlab.server.exports.catalog import Source
from coordlab.server.history import History
from coordlab.studies import resolve

EPOCH = 1_800_000_000  # the Unix time at which every fake clock starts
A_DAY = 86_400


class Story:
    """A session's whole log, to look things up in."""

    def __init__(self, records: Iterable[Record]) -> None:
        self.records = list(records)
        self.events = [(record, record.event()) for record in self.records]
        self.source = Source.held(self.records)

    @property
    def session(self) -> Session:
        return History(self.records).refold()

    def of[E: Event](self, kind: type[E]) -> list[tuple[Record, E]]:
        return [(record, event) for record, event in self.events if isinstance(event, kind)]

    def rows(self, table: engine.Table) -> list[dict[str, str]]:
        """As they stand in the exported file."""
        cells = (row for _, rows in self.source.cells([table]) for row in rows)
        return [dict(zip(table.header(), row, strict=True)) for row in cells]


class Table:
    """A session on a fake clock, driven with the verbs of a participant. People are any words."""

    def __init__(
        self,
        study: str,
        places: int = 100,
        seed: int = 0,
        marks: Mapping[str, Any] | None = None,
        **changes: Any,
    ) -> None:
        """`changes` amend the study's settings, and `marks` the session's first event."""
        settings = resolve(study, changes)
        opened = Opened(study, settings.game, settings.model_dump(mode="json"), places, "live", "0")
        self.session = Session(replace(opened, **marks or {}), find_game(settings.game))
        self.now, self.rng, self.expect_faults = 0.0, Random(seed), False
        self.records = [Record.of(self.session.opened, "session1", 0, 0, 0.0, EPOCH)]

    def step(self, work: Callable[[Step], object]) -> Step:
        work(step := Step(self.now, self.rng))
        for game, event in step.events:
            place = ("session1", len(self.records), game)
            self.records.append(Record.of(event, *place, self.now, EPOCH + self.now))
        assert self.expect_faults or not self.session.faults, self.session.faults
        return step

    def do(self, person: str, command: Command) -> Step:
        return self.step(lambda step: self.session.run(person, command, step))

    def send(self, person: str, **message: Any) -> str | None:
        """As the browser would. Returns None, or the hint of a refusal."""
        return self.do(person, self.session.game.parse(json.dumps(message))).refusal

    def direct(self, command: Command) -> str | None:
        """Press one of the experimenter's buttons. Returns why it changed nothing, if so."""
        return self.step(lambda step: self.session.direct(command, step)).refusal

    def admit(self, *people: str) -> None:
        """They consent and pass the check."""
        for person in people:
            self.do(person, commands.Arrive())
            self.do(person, commands.Consent(agreed=True))
            self.do(person, commands.AnswerQuiz(answers={}, wrong=[]))

    def connect(self, *people: str) -> None:
        for person in people:
            self.do(person, commands.Connect())

    def enter(self, *people: str) -> None:
        self.admit(*people)
        self.connect(*people)

    def start(self, *people: str) -> None:
        """They enter, and answer the lobby's call."""
        self.enter(*people)
        for person in people:
            self.send(person, type="ready")

    def close_tab(self, *people: str) -> None:
        for person in people:
            self.do(person, commands.Disconnect())

    def wait(self, seconds: float) -> None:
        end = self.now + seconds
        while (due := self.session.timers.next_deadline()) is not None and due <= end:
            self.now = max(self.now, due)
            self.step(self.session.tick)
        self.now = end

    def turns(
        self, model: str | None = None, think: Think = lambda: 1.0
    ) -> Iterator[tuple[str, Command]]:
        """Scripted players take over. Each command is yielded once it has been carried out."""
        for now, person, command in autoplay(self.session, self.rng, model, think, self.now):
            self.now = now
            if command:
                self.do(person, command)
                yield person, command
            else:
                self.step(self.session.tick)

    def play_out(self, model: str | None = None, think: Think = lambda: 1.0) -> None:
        for _ in self.turns(model, think):
            pass

    def check_refold(self) -> None:
        again = self.history().session
        assert again.people == self.session.people
        assert again.machines == self.session.machines, "only `apply` may change a machine"

    def restart(self, *back: str) -> None:
        """An outage, after which only these people come back in time."""
        self.check_refold()
        self.session, self.now = self.history().session, self.records[-1].clock
        self.step(self.session.resume)
        self.connect(*back)
        self.step(self.session.go_on)

    def view(self, person: str) -> View:
        return self.session.view(person, self.now)

    def person(self, code: str) -> Person:
        return self.session.standing(code, self.now)

    def history(self) -> Story:
        return Story(self.records)

    def events[E: Event](self, kind: type[E]) -> list[E]:
        return [event for _, event in self.history().of(kind)]

    def rows(self, table: engine.Table) -> list[dict[str, str]]:
        return self.history().rows(table)


class GameContract:
    """Inherit from this in a class whose name starts with Test, and pytest runs these."""

    study: ClassVar[str]
    changes: ClassVar[Mapping[str, Any]] = {}  # to keep a long game short
    seeds: ClassVar[range] = range(6)

    def stories(self) -> Iterator[tuple[Table, Iterator[tuple[str, Command]]]]:
        """A full group for each seed, and its turns. In all but the first, things go wrong."""
        for seed in self.seeds:
            table = Table(self.study, seed=seed, **self.changes)
            table.enter(*(f"p{number}" for number in range(table.session.settings.full_group())))
            yield table, _troubled(table, Random(seed), 0.1 if seed else 0.0)

    def test_the_refolded_log_equals_the_live_state(self) -> None:
        for table, turns in self.stories():
            for number, (person, _) in enumerate(turns):
                json.dumps(table.view(person), allow_nan=False)
                if number < 20 or number % 20 == 0:
                    table.check_refold()

    def test_every_game_ends(self) -> None:
        for (table, turns), seed in zip(self.stories(), self.seeds, strict=True):
            for number, _ in enumerate(turns):
                if seed % 2 and number > len(table.session.people) * (1 + seed):
                    break  # and nobody ever acts again
            table.wait(A_DAY)
            assert all(person.outcome for person in table.session.people.values()), "they are stuck"
            assert len(table.session.machines) == 1, "a game must yield Ended once all have left"

    def test_repeats_are_harmless(self) -> None:
        for table, turns in self.stories():
            for person, command in turns:
                assert not table.do(person, command).events, f"{command!r} counted twice"

    def test_pay_equals_the_logs(self) -> None:
        for table, turns in self.stories():
            for _ in turns:
                for code in table.session.people:
                    assert type(pay := table.person(code).game_pay) is int and pay >= 0
            paid = {left.person: table.person(left.person).game_pay for left in table.events(Left)}
            assert paid == {code: p.game_pay for code, p in table.history().session.people.items()}
            earned, itemised = Counter[str](), False
            for own in table.session.game.tables:
                if {"participant", "earned"} <= set(own.header()):
                    itemised = True
                    for row in table.rows(own):
                        earned[row["participant"]] += int(Decimal(row["earned"] or 0) * 100)
            for code in paid if itemised else ():
                assert paid[code] == earned[code], f"paid {paid[code]}, but {earned[code]} in rows"

    def test_tables_and_charts_can_be_made(self) -> None:
        given, wanted = defaultdict[str, set[str]](set), dict[str, set[str]]()
        for table, turns in self.stories():
            deque(turns, maxlen=0)
            game, settings = table.session.game, table.session.settings
            charts = game.charts(settings)
            for log in History(table.records).games(lambda r, e: charts.see(r.game, e, r.clock)):  # noqa: B023
                for own, rows in game.rows(log, settings, Qualities(ResponseQuality)):
                    given[own.name].update(*(listed := list(rows)))
                    wanted[own.name] = {column.name for column in own.own_columns}
                    deque(own.cells("", "", listed), maxlen=0)
            json.dumps(charts.charts(table.now), default=vars, allow_nan=False)
        for name, columns in wanted.items():
            for key in given[name] - columns:
                meant = get_close_matches(key, columns - given[name], cutoff=0.75)
                assert not meant, f"{name} has no column {key}; did you mean {meant[0]}?"


def _troubled(table: Table, rng: Random, risk: float) -> Iterator[tuple[str, Command]]:
    """People reload, stall and leave."""
    for person, command in table.turns(
        think=lambda: rng.uniform(1, 5) + 40 * (rng.random() < risk)
    ):
        yield person, command
        if rng.random() < risk:
            table.close_tab(person)
            table.connect(person)
        if rng.random() < risk / 4 and table.person(person).stage == "playing":
            table.do(person, commands.Leave())
