"""Everyone in a rehearsal at once, with the dropouts and server kills that were asked for."""

import asyncio
from collections import Counter
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import cycle, islice
from random import Random

from coordlab.catalog import find_game
from coordlab.engine.settings import StudySettings
from coordlab.rehearsal.pages import Visitor
from coordlab.rehearsal.seat import Ledger, ScriptedTab
from coordlab.rehearsal.server import LocalServer
from models.errors import InputError

PAGE_THREADS = 8
MOMENTS = ("lobby", "end", "play", "play", "play")  # of successive kills, unless there is only one


@dataclass
class Crowd:
    server: LocalServer
    settings: StudySettings
    model: str
    think_seconds: tuple[float, float]
    rng: Random
    tally: Ledger = field(default_factory=Ledger)
    shown_totals: dict[str, str] = field(default_factory=dict)
    known_answers: dict[str, int] = field(default_factory=dict)
    quit: set[str] = field(default_factory=set)
    stops: list[str] = field(default_factory=list)  # each one's signal and moment

    async def play(
        self, session: Mapping[str, str], players: int, dropouts: float, kills: int
    ) -> None:
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor(PAGE_THREADS))
        quitters = set(self.rng.sample(range(players), round(dropouts * players)))
        seeds = [self.rng.getrandbits(64) for _ in range(players)]
        moves = int(self.settings.moves_expected(players - len(quitters)) * 0.9)
        killing = asyncio.create_task(self._kill(kills, moves))
        try:
            await asyncio.gather(
                *(
                    self._take_part(self._link(session, n), Random(seed), n in quitters)
                    for n, seed in enumerate(seeds)
                )
            )
            self.tally.phases.add("over")  # even if nobody stayed to see it
            await killing
        finally:
            killing.cancel()

    def _link(self, session: Mapping[str, str], number: int) -> str:
        label = f"{session['code']}-{number}"
        if self.settings.labels_are_seats:
            return self.server.url + self.server.signer.own_link(session["study"], "seat", label)
        return f"{session['session_wide_url']}?participant_label={label}"

    async def _take_part(self, link: str, rng: Random, quits: bool) -> None:
        game, visitor = find_game(self.settings.game), Visitor(self.known_answers)
        if not (path := await asyncio.to_thread(visitor.reach_game, link)):
            return
        seat = ScriptedTab(
            self.server.url.replace("http", "ws", 1) + path,
            game.new_player(self.settings, self.model, rng),
            game.commands[0],
            lambda: rng.uniform(*self.think_seconds),
            self.tally,
        )
        if quits:
            self.quit.add(seat.code)
            seat.quit_after = rng.randint(1, max(1, self.settings.moves_expected(1) // 2))
        try:
            await seat.play()
        except Exception as error:
            if error is seat.error:
                raise InputError(game.blame(error)) from error
            raise
        while seat.view["phase"] != "over":  # a dropout comes back later, for the debrief
            await asyncio.sleep(1)
            if (await asyncio.to_thread(visitor.reload)).name != "Play":
                break
        self.shown_totals[seat.code] = await asyncio.to_thread(visitor.finish)

    async def _kill(self, kills: int, moves: int) -> None:
        moments = Counter(islice(cycle(MOMENTS), kills) if kills > 1 else ["play"] * kills)
        plan = [("lobby", 0)] * moments["lobby"]
        plan += [("play", n) for n in sorted(self.rng.choices(range(moves + 1), k=moments["play"]))]
        plan += [("end", 0)] * moments["end"]
        signals = [("SIGKILL", self.server.kill), ("SIGTERM", self.server.stop)]
        self.rng.shuffle(signals)
        for (moment, after_moves), (signal, stop) in zip(plan, cycle(signals)):
            while not self._has_come(moment, after_moves):
                await asyncio.sleep(0.002)
            await asyncio.sleep(self.rng.uniform(0, 0.02) if moment == "play" else 0)
            with ThreadPoolExecutor(1) as spare:  # the pages' threads are all waiting for it
                for work in (stop, self.server.start):
                    await asyncio.get_running_loop().run_in_executor(spare, work)
            self.stops.append(f"{signal} {moment}")

    def _has_come(self, moment: str, after_moves: int) -> bool:
        seen = self.tally.phases
        if moment == "lobby":  # at the ready check, or at the first screen of a game without one
            return bool(seen - {"lobby", "loading"})
        return "over" in seen or (moment == "play" and len(self.tally.acknowledged) >= after_moves)
