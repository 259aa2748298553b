"""People with fixed habits play a whole session on the fake clock, while things befall them."""

from dataclasses import dataclass

from coordlab.engine import commands
from coordlab.testing import Table

BEAT = 0.5
SMALL = {
    "mind_reading": {"conditions": {"a": "RBR"}, "attention_after": 2, "idle_seconds": 20},
    "name_game": {"players": 4, "rounds": 3, "round_seconds": 12, "absence_seconds": 15},
    "color_guess": {
        **{"players": 4, "degree": 2, "games": ["automata", "lattice"], "order": "listed"},
        **{"briefing_seconds": 1, "clue_seconds": 2, "game_seconds": 12, "absence_seconds": 15},
        **{"score_seconds": 1, "ranking_seconds": 1, "max_clue_distance": 2},
    },
}
LOBBY = {"lobby_seconds": 30, "ready_seconds": 12, "min_people": 3, "waiting_pay": 3}
STEPS = ("arrive", "consent", "fail_quiz", "pass_quiz")


@dataclass(frozen=True)
class Habit:
    arrives: float = 0.0
    think: float = 1.0
    stamina: int = 1000  # how many things they do, from opening the link on
    then: str = "vanishes"  # or "sits", with the page open, or "leaves"


class Actor:
    def __init__(self, table, code, habit):
        self.table, self.code, self.habit = table, code, habit
        self.done, self.ready_at, self.away_until = 0, habit.arrives, 0.0
        self.gone = self.connected = self.saw_end = False

    def beat(self):
        table = self.table
        if self.gone or table.now < self.away_until:
            return
        person = table.session.people.get(self.code)
        if person and person.outcome:
            if not self.saw_end and (self.connected or self.done < self.habit.stamina):
                table.do(self.code, commands.Arrive())  # their page moves on
            self.saw_end = True
            return
        if person and person.in_play and not person.present:
            table.connect(self.code)
            self.connected = True
        if table.now < self.ready_at:
            return
        if self.done >= self.habit.stamina:
            self._give_up()
        elif self._act():
            self.done += 1
        self.ready_at = table.now + self.habit.think

    def lose_connection(self, seconds):
        self.away_until = self.table.now + seconds
        if self.code in self.table.session.people:
            self.table.close_tab(self.code)

    def _give_up(self):
        if self.code in self.table.session.people and self.habit.then != "sits":
            if self.habit.then == "leaves":
                self.table.do(self.code, commands.Leave())
            self.table.close_tab(self.code)
            self.gone = True

    def _act(self):
        if self.done < len(STEPS):
            step = {
                "arrive": commands.Arrive(),
                "consent": commands.Consent(agreed=True),
                "fail_quiz": commands.AnswerQuiz(answers={}, wrong=["task"]),
                "pass_quiz": commands.AnswerQuiz(answers={}, wrong=[]),
            }[STEPS[self.done]]
            return self.table.do(self.code, step)
        move = self.move()
        return move and self.table.send(self.code, **move) is None

    def move(self):
        """Always one whose pay owes nothing to chance."""
        match view := self.table.view(self.code):
            case {"phase": "called" | "away"}:
                return {"type": "ready"}
            case {"phase": "guess" | "final", "round": number}:
                return {"type": "guess", "round": number, "color": "red"}
            case {"phase": "attention", "asked": shape}:
                return {"type": "attend", "shape": shape}
            case {"phase": "result", "round": number} if "signal" in view:
                return {"type": "next", "round": number}
            case {"phase": "naming", "round": number}:
                return {"type": "name", "round": number, "name": "ann"}
            case {"phase": "play", "round": number, "sent": 0, "team": team}:
                state = self.table.session.machines[self.table.person(self.code).game].state
                secret = state.boards[state.people[self.code].place[0]].code
                showing = [other["number"] for other in team if other]
                return {
                    "type": "propose",
                    "game": number,
                    "number": 1,
                    "code": secret,
                    "showing": showing,
                }


def perform(game, habits, mishaps=(), ends_at=200.0, **changes):
    """Each mishap is a time, and a function of the table and the actors. Returns the table."""
    lobby = {} if game == "mind_reading" else LOBBY
    table = Table(game, **SMALL[game] | lobby | changes)
    actors = [Actor(table, f"p{number}", habit) for number, habit in enumerate(habits)]
    to_come = sorted(mishaps, key=lambda mishap: mishap[0])
    while table.now < ends_at and not all(actor.saw_end for actor in actors):
        while to_come and to_come[0][0] <= table.now:
            to_come.pop(0)[1](table, actors)
        for actor in actors:
            actor.beat()
        table.wait(BEAT)
    table.direct(commands.EndSession())
    for _ in range(round(10 / BEAT)):
        for actor in actors:
            if actor.code in table.session.people:
                actor.beat()
        table.wait(BEAT)
    table.check_refold()
    return table
