"""A session on a fake clock, driven with the verbs of a participant."""

import json
from dataclasses import replace
from random import Random

from models.games import commands
from models.games.autoplay import autoplay
from models.games.events import Opened
from models.games.session import Session, Step
from models.studies import resolve
from study.hosted import Hosted
from tests.support.story import Story


class Table:
    def __init__(self, study, places=100, seed=0, marks=None, **changes):
        settings = resolve(study, changes)
        opened = Opened(study, settings.game, settings.model_dump(mode="json"), places, "live", "0")
        opened = replace(opened, **marks or {})
        self.session = Session(opened)
        self.now, self.rng = 0.0, Random(seed)
        self._hosted = Hosted("session1", self.session, None, 0, None)
        self.records = [self._hosted.record(0, opened, 0.0, None, None)]
        self.expect_faults = False

    def step(self, work):
        step = Step(self.now, self.rng)
        work(step)
        for game, event in step.events:
            record = self._hosted.record(game, event, self.now, None, None)
            self.records.append(record._replace(time=1_800_000_000 + self.now))
        assert self.expect_faults or not self.session.faults
        return step

    def do(self, person, command):
        return self.step(lambda step: self.session.run(person, command, step))

    def send(self, person, **message):
        """As the browser would. Returns None, or the hint of a refusal."""
        return self.do(person, self.session.design.parse(json.dumps(message))).refusal

    def admit(self, *people):
        for person in people:
            self.do(person, commands.Arrive())
            self.do(person, commands.Consent(agreed=True))
            self.do(person, commands.AnswerQuiz(answers={}, wrong=[]))

    def enter(self, *people):
        self.admit(*people)
        self.connect(*people)

    def connect(self, *people):
        for person in people:
            self.do(person, commands.Connect())

    def close_tab(self, *people):
        for person in people:
            self.do(person, commands.Disconnect())

    def wait(self, seconds):
        end = self.now + seconds
        while (due := self.session.timers.next_deadline()) is not None and due <= end:
            self.now = max(self.now, due)
            self.step(self.session.tick)
        self.now = end

    def play_out(self, model=None, think=lambda: 1.0):
        for self.now, person, command in autoplay(self.session, self.rng, model, think, self.now):  # noqa: B020
            self.do(person, command) if command else self.step(self.session.tick)

    def refolded(self):
        return self.history().session

    def check_refold(self):
        again = self.refolded()
        assert again.people == self.session.people
        assert again.machines == self.session.machines

    def restart(self, *back):
        """An outage, after which only these people come back in time."""
        self.check_refold()
        self.session, self.now = self.refolded(), self.records[-1].clock
        self.step(self.session.resume)
        self.connect(*back)
        self.step(self.session.go_on)

    def direct(self, command):
        """Press one of the experimenter's buttons. Returns why it changed nothing, if so."""
        return self.step(lambda step: self.session.direct(command, step)).refusal

    def view(self, person):
        return self.session.view(person, self.now)

    def person(self, code):
        return self.session.standing(code, self.now)

    def events(self, kind):
        return [event for record in self.records if isinstance(event := record.event(), kind)]

    def history(self):
        return Story(self.records)

    def rows(self, table):
        return self.history().rows(table)
