"""One participant's path: consent, instructions, admission, a game, survey, debrief, done."""

from dataclasses import dataclass, field
from typing import Literal

from coordlab.engine import commands, events
from coordlab.engine.events import Outcome
from coordlab.engine.machine import Command, Event, Refusal
from coordlab.engine.money import to_cents
from coordlab.engine.settings import StudySettings

Stage = Literal["consent", "instructions", "waiting", "playing", "survey", "debrief", "done"]
ADMISSION = 0  # the number of that machine in a session; games count from 1


@dataclass
class Person:
    code: str
    stage: Stage = "consent"
    game: int = ADMISSION
    consented: bool = False
    qualified: bool = False  # passed the comprehension check
    present: bool = False
    cut_off: bool = False  # by an outage, and not back since
    back_by: float | None = None  # see `Left`
    quiz_attempts: int = 0
    quiz_answers: dict[str, str] = field(default_factory=dict)
    outcome: Outcome | None = None
    reason: str = ""
    waiting_pay: int = 0
    game_pay: int = 0

    @property
    def in_play(self) -> bool:
        return self.stage in ("waiting", "playing")

    @property
    def holds_place(self) -> bool:
        """Answering the consent form takes one."""
        return self.consented or self.outcome == "no_consent"

    @property
    def has_taken_part(self) -> bool:
        """Have they seen the game, or the debrief that explains it?"""
        return self.consented and self.stage != "instructions" and self.reason != "moved"

    def decide(self, command: Command) -> Event:
        """A page's form counts only at its own stage, so no page can be skipped or sent twice."""
        match self.stage, command:
            case "consent", commands.Consent(agreed=True):
                return events.Consented(self.code)
            case "consent", commands.Consent():
                return events.Left(self.code, "no_consent", "declined", 0)
            case "instructions", commands.AnswerQuiz():
                return events.QuizAnswered(self.code, command.answers, command.wrong)
            case "instructions", commands.Leave():
                return events.Left(self.code, "dropped", "withdrew", 0)
            case "consent" | "instructions", commands.MoveOn():
                return events.Left(self.code, "not_seated", "moved", 0, back_by=0.0)
            case "survey", commands.AnswerSurvey():
                return events.Surveyed(self.code, command.answers, command.pasted)
            case "debrief", commands.ReadDebrief():
                return events.Debriefed(self.code)
        raise Refusal

    def apply(self, event: Event, settings: StudySettings) -> None:
        match event:
            case events.Consented():
                self.stage, self.consented = "instructions", True
            case events.QuizAnswered():
                self.quiz_attempts += 1
                self.quiz_answers = event.answers
                self.qualified = not event.wrong
                self.stage = "waiting" if self.qualified else "instructions"
            case events.Connected():
                self.present, self.cut_off = True, False
            case events.Disconnected():
                self.present, self.cut_off = False, event.by_outage
            case events.CameBack():
                self.back_by = None
            case events.Started():
                self.stage, self.game = "playing", event.game
                self.waiting_pay = event.waiting_pay.get(self.code, 0)
            case events.Left():
                self._leave(event, settings)
            case events.Surveyed():
                self.stage = "debrief"
            case events.Debriefed():
                self.stage = "done"

    def _leave(self, left: events.Left, settings: StudySettings) -> None:
        self.outcome, self.reason, self.present = left.outcome, left.reason, False
        self.back_by = left.back_by
        self.credit(left.earned)
        if not self.consented or left.reason == "moved":
            self.stage = "done"
        else:  # whoever read the instructions may have been deceived
            self.stage = "survey" if left.outcome == "finished" and settings.survey else "debrief"

    def credit(self, earned: int) -> None:
        if self.game == ADMISSION:
            self.waiting_pay = earned
        else:
            self.game_pay = earned

    def dismissal(self, reason: str) -> Outcome:
        """Their outcome if the experimenter removes them, or the session has no more games."""
        if reason == "removed" and self.consented:
            return "dropped"
        return "interrupted" if self.stage == "playing" else "not_seated"

    def earns_fee(self, settings: StudySettings) -> bool:
        if not (self.outcome and self.consented):
            return False
        if self.outcome == "dropped" or self.back_by is not None:
            return settings.fee_for_dropouts and self.qualified
        return True

    def fee(self, settings: StudySettings) -> int:
        return to_cents(settings.participation_fee) if self.earns_fee(settings) else 0

    @property
    def bonus(self) -> int:
        return self.waiting_pay + self.game_pay

    def total(self, settings: StudySettings) -> int:
        return self.fee(settings) + self.bonus

    def completion_code(self, settings: StudySettings) -> str:
        """The finishers' code has the fee paid, so it goes to nobody who has not earned that."""
        if not self.outcome:
            return ""
        usual = {
            "finished": settings.code_finished,
            "interrupted": settings.code_finished,
            "dropped": settings.code_dropped,
            "not_seated": settings.code_not_seated,
            "no_consent": settings.code_no_consent,
        }[self.outcome]
        if self.earns_fee(settings):
            return usual
        others = (code for code in (usual, settings.code_dropped) if code != settings.code_finished)
        return next(others, settings.code_no_consent)
