"""Plays one scripted participant's game over a real socket, as the game page would."""

import asyncio
import json
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from websockets.exceptions import WebSocketException
from websockets.legacy.client import connect

from coordlab.engine.machine import Command, ScriptedPlayer, Think, View
from coordlab.server.links import code_in

MoveId = tuple[str, int]  # participant, command id
RECONNECT_SECONDS = 120


@dataclass
class Ledger:
    """What all the participants saw, to hold against the log afterwards."""

    acknowledged: set[MoveId] = field(default_factory=set)
    sent_at: dict[MoveId, float] = field(default_factory=dict)
    felt_at: dict[MoveId, float] = field(default_factory=dict)  # by the last one affected
    reached_others: set[MoveId] = field(default_factory=set)
    phases: set[str] = field(default_factory=set)  # that anyone has been shown
    on_move: Callable[[], None] = lambda: None

    def latencies_ms(self) -> list[float]:
        """Of the moves that reached someone else, or of all in a game where none does."""
        timed = self.acknowledged & self.sent_at.keys() & self.felt_at.keys()
        completing = timed & self.reached_others or timed
        return [(self.felt_at[move] - self.sent_at[move]) * 1000 for move in completing]


class ScriptedTab:
    def __init__(
        self, url: str, player: ScriptedPlayer, move: type[Command], think: Think, tally: Ledger
    ) -> None:
        self.url, self.code = url, code_in(url.rpartition("/")[2])
        self.player, self.move, self.think, self.tally = player, move, think, tally
        self.view: View = {"phase": ""}
        self.pending: Command | None = None
        self.sent = self.moves = 0
        self.heard_at = time.monotonic()
        self.quit_after: int | None = None
        self.error: Exception | None = None  # the scripted player's own

    async def play(self) -> None:
        """Until the game is over for this seat, or it is time to close the tab."""
        while not self._done():
            with suppress(OSError, WebSocketException, TimeoutError):
                async with connect(self.url, ping_interval=None) as socket:
                    await self._converse(socket)
            if self.error:
                raise self.error
            if self._done():
                return
            if time.monotonic() - self.heard_at > RECONNECT_SECONDS:
                raise ConnectionError("the server went away")
            await asyncio.sleep(0.2)

    def _done(self) -> bool:
        quitting = self.quit_after is not None and self.moves >= self.quit_after
        return self.view["phase"] == "over" or quitting

    async def _converse(self, socket: Any) -> None:
        if self.pending:
            self.tally.sent_at.pop((self.code, self.sent), None)  # an outage is not latency
            await socket.send(self.pending.model_dump_json())
        acting: asyncio.Task[None] | None = None
        try:
            while not self._done():
                self._take(json.loads(await socket.recv()))
                if self.pending is None and (acting is None or acting.done()):
                    acting = asyncio.create_task(self._try_to_act(socket))
        finally:
            self.heard_at = time.monotonic()
            if acting:
                acting.cancel()

    def _take(self, message: dict[str, Any]) -> None:
        self.view = message["view"]
        self.tally.phases.add(self.view["phase"])
        if cause := message.get("cause"):
            self.tally.felt_at[cause[0], cause[1]] = time.perf_counter()
            if cause[0] != self.code:
                self.tally.reached_others.add((cause[0], cause[1]))
        if self.pending and message.get("reply") == self.sent:
            if message["refused"] is None and isinstance(self.pending, self.move):
                self.moves += 1
                self.tally.acknowledged.add((self.code, self.sent))
                self.tally.on_move()
            self.pending = None

    async def _try_to_act(self, socket: Any) -> None:
        try:
            await self._act(socket)
        except Exception as error:
            self.error = error
            await socket.close()

    async def _act(self, socket: Any) -> None:
        while not self._done() and (wait := self.player.notice(self.view, self.think)) is not None:
            began = time.perf_counter()
            await asyncio.sleep(wait)
            while self.view.get("paused"):
                await asyncio.sleep(0.1)
            if command := self.player.act(self.view):
                self.sent += 1
                now = self.tally.sent_at[self.code, self.sent] = time.perf_counter()
                timing = {"response_ms": round((now - began) * 1000)}
                known = timing if "response_ms" in type(command).model_fields else {}
                self.pending = command.model_copy(update={"id": self.sent, **known})
                with suppress(WebSocketException):  # it goes again on the next connection
                    await socket.send(self.pending.model_dump_json())
                return
