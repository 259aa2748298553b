"""The colour game's decisions. The whole group goes round together, once for each game:

    briefing -> clue -> play -> score -> ranking

Every phase ends by the clock and waits for nobody, so the games always end.
"""

from collections.abc import Iterable
from random import Random

from coordlab.engine import (
    Command,
    Ended,
    Event,
    Events,
    Left,
    Machine,
    Outcome,
    Refusal,
    Started,
    View,
)
from models.colors.pace import next_gap
from models.colors.rules import first_code, next_code

from . import messages as m
from .dealing import deal, enrol
from .scores import score_parts
from .settings import ColorGuessSettings
from .state import Place, Player, State
from .views import view_of


class ColorGuess(Machine):
    def __init__(self, settings: ColorGuessSettings, started: Started) -> None:
        self.settings = settings.treated(started.treatment)
        self.people = started.people
        self.state = State(self.settings)
        self.rule = self.settings.rule()

    def decide(self, person: str, command: Command, now: float, rng: Random) -> Events:
        state, place = self.state, self.state.people[person].place
        if not (
            place and isinstance(command, m.SeeClue | m.Propose) and command.game == state.game
        ):
            raise Refusal
        if isinstance(command, m.Propose):
            self._check(place, command, now)
            yield m.Proposed(*place, command.code, command.showing, command.response_ms)
        elif state.phase in ("clue", "play") and not state.seat(place).clue_seen:
            yield m.ClueSeen(*place)
        else:
            raise Refusal

    def advance(self, now: float, rng: Random) -> Events:
        state = self.state
        if not state.players:
            yield enrol(self.settings, self.people, rng)
            yield m.Reached("briefing", now + self.settings.briefing_seconds)
        while state.people:
            if now >= state.until:
                yield from self._next_phase(now, rng)
            elif person := state.absences.first_due(now):
                yield self._leave(person, "dropped", "absent", now)
            elif place := state.turns.first_due(now):
                yield self._take_turn(place, now, rng)
            else:
                return
        yield Ended()

    def apply(self, event: Event, now: float) -> Iterable[str]:
        return self.state.apply(event, now)

    def view(self, person: str, now: float) -> View:
        return view_of(self.state, self.state.people[person], now)

    def next_deadline(self) -> float | None:
        state = self.state
        deadlines = (state.until, state.turns.next_deadline(), state.absences.next_deadline())
        return min(due for due in deadlines if due is not None)

    def earned(self, person: str, now: float) -> int:
        """A code that is sent counts, however they come to leave before it is scored."""
        if not (player := self.state.people.get(person)):
            return 0
        unscored = self._points(player) if self.state.phase == "play" else 0
        return self.settings.cents_for(player.total + unscored)

    def was_ignored_by(self, person: str) -> bool:
        player = self.state.people[person]
        return player.silent_games > 0 and not player.has_sent

    def was_completed_by(self, person: str) -> bool:
        state, place = self.state, self.state.people[person].place
        in_last_game = state.game == len(self.settings.games) and state.phase != "briefing"
        return bool(in_last_game and place and state.seat(place).code)

    def _check(self, place: Place, proposal: m.Propose, now: float) -> None:
        state, seat = self.state, self.state.seat(place)
        if state.phase != "play" or proposal.number != seat.proposals + 1:
            raise Refusal
        if len(proposal.code) != self.settings.code_length or set(proposal.code) - {*state.colors}:
            raise Refusal("Please choose a colour for every position.")
        # A screen is no older than the reply to its last proposal, and no newer than the server.
        bounds = zip(seat.known, proposal.showing, state.team(place), strict=False)
        if len(proposal.showing) != len(seat.known) or not all(
            oldest <= shown <= other.proposals for oldest, shown, other in bounds
        ):
            raise Refusal("Your screen was out of date. Please send your code again.")
        if seat.is_hasty(now):
            raise Refusal("That is very fast. Please wait a second, then send your code again.")

    def _take_turn(self, place: Place, now: float, rng: Random) -> m.Proposed:
        seat, colors = self.state.seat(place), self.state.colors
        if seat.code:
            team = self.state.team(place)
            shown = [other.code for other in team if other.code]
            code = next_code(self.rule, seat.clue, seat.code, shown, colors, rng)
        else:
            team, code = [], first_code(seat.clue, colors, rng)
        next_at = now + next_gap(self.settings.bot_seconds, rng)
        return m.Proposed(*place, code, [other.proposals for other in team], next_at=next_at)

    def _next_phase(self, now: float, rng: Random) -> Events:
        state, settings = self.state, self.settings
        match state.phase:
            case "briefing" if self._is_deserted(state.game):
                yield from self._finish("no_neighbors", now)
            case "briefing":
                yield deal(state, rng)
                yield m.Reached("clue", now + settings.clue_seconds)
            case "clue":
                yield m.Reached("play", now + settings.game_seconds)
            case "play":
                yield m.Scored([self._points(player) for player in state.players])
                yield m.Reached("score", now + settings.score_seconds)
                for person, player in list(state.people.items()):
                    if player.silent_games >= settings.silent_games_to_drop:
                        yield self._leave(person, "dropped", "silent", now)
            case "score":
                yield m.Reached("ranking", now + settings.ranking_seconds)
            case "ranking" if state.game == len(settings.games):
                yield from self._finish("", now)
            case "ranking" if self._is_deserted(state.game + 1):
                yield from self._finish("no_neighbors", now)
            case "ranking":
                yield m.Reached("briefing", now + settings.briefing_seconds)

    def _is_deserted(self, game: int) -> bool:
        shared = self.settings.games[game - 1] != "automata"
        return shared and sum(player.playing for player in self.state.players) < 2

    def _points(self, player: Player) -> int:
        if not player.place:
            return 0
        code, secret = self.state.seat(player.place).code, self.state.boards[player.place[0]].code
        return sum(score_parts(self.settings, code, secret).values())

    def _finish(self, reason: str, now: float) -> Events:
        for person in list(self.state.people):
            yield self._leave(person, "finished", reason, now)

    def _leave(self, person: str, outcome: Outcome, reason: str, now: float) -> Left:
        return Left(person, outcome, reason, self.earned(person, now))
