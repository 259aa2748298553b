"""The base of the participant's pages.

The log says which stage a person is at, and a page shows only at its own stage. So a reload,
the Back button or a repeated form changes nothing, and nothing is kept in oTree's tables.
"""

from collections.abc import Mapping
from typing import Any, ClassVar

from starlette.responses import Response

from coordlab.catalog import find_game
from coordlab.engine.machine import Command
from coordlab.engine.person import Person, Stage
from coordlab.server.configs import is_preview
from coordlab.server.hub import Unavailable
from coordlab.server.links import signer
from coordlab.server.markup import BUSY, escaped, notice, paragraphs
from coordlab.server.otree_internals.pages import PlainFormPage
from coordlab.server.recruiting.browsers import note_browser
from coordlab.server.recruiting.entry import overflow
from coordlab.server.recruiting.repeats import give_up_others, turn_away
from coordlab.server.recruiting.returning import taken_by
from coordlab.server.sessions import person_at, visit
from models.errors import InputError

Form = Mapping[str, str]


class StagePage(PlainFormPage):
    stages: ClassVar[tuple[Stage, ...]]
    step: ClassVar[int]  # its place in the progress bar

    @classmethod
    def content(cls, settings: Any, person: Person) -> dict[str, Any]:
        """Values for the template, as plain text."""
        return {}

    @classmethod
    def command(cls, settings: Any, form: Form) -> Command | None:
        """What the submitted form asks for. An InputError is shown beside the form."""
        return None

    @classmethod
    def refilled(cls, form: Form) -> dict[str, Any]:
        """Values that put a refused form's answers back, so that nothing typed is lost."""
        return {}

    @classmethod
    def is_displayed(cls, player: Any) -> bool:
        return visit(player)[1].stage in cls.stages

    @classmethod
    def vars_for_template(cls, player: Any) -> Any:
        settings, person = visit(player)
        own = f"{player.session.code}/{signer().ticket(person.code)}"
        return cls.values(settings, person, own, player.session.is_demo, is_preview(player.session))

    @classmethod
    def values(
        cls, settings: Any, person: Person, own: str = "", demo: bool = False, preview: bool = False
    ) -> Any:
        common = {
            "title": settings.title,
            "contact": paragraphs(settings.contact),
            "demo": settings.demo or demo,
            "preview": preview,
            "step": cls.step,
            "problem": "",
            "socket": f"/play/{own}",
            "picture": f"/picture/{own}",
            "files": f"/static/{find_game(settings.game).name_in_url}",
        }
        return escaped(cls.content(settings, person) | common)

    def instead(self, player: Any) -> Response | None:
        place, early = player.participant, self.stages[0] in ("consent", "instructions")
        if self.stages[0] == "consent" and (elsewhere := overflow(place)):
            return elsewhere
        note_browser(place, self.request.session)
        # One ID may have opened two sessions. Only one of them gets past the instructions.
        if (early and self.is_displayed(player)) or person_at(place).reason == "moved":
            return turn_away(player.session, place.label, taken_by(place))
        return None

    def submitted(self, player: Any, form: Form) -> dict[str, Any] | None:
        try:
            _, person = visit(player, self.command(visit(player)[0], form))
        except InputError as error:
            return dict(escaped(self.refilled(form) | {"problem": str(error)}))
        if person.in_play and "instructions" in self.stages:
            give_up_others(player.participant)
        return None

    def failed(self, error: Exception) -> Response | None:
        return notice(*BUSY) if isinstance(error, Unavailable) else None
