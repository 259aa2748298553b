"""Participants' pages, without oTree's form fields."""

from collections.abc import Mapping
from typing import Any

from otree.api import Page
from otree.models import Participant
from starlette.responses import Response


class PlainFormPage(Page):  # type: ignore[misc]
    """A page that reads its own form, so that answers need no columns in oTree's tables."""

    def submitted(self, player: Any, form: Mapping[str, str]) -> dict[str, Any] | None:
        """Act on the form, or return template values that explain what is wrong with it."""
        raise NotImplementedError

    def failed(self, error: Exception) -> Response | None:
        """A page to show in place of oTree's error page."""
        raise NotImplementedError

    def instead(self, player: Any) -> Response | None:
        """A page to show in place of this one."""
        return None

    def post(self) -> Any:
        form = {name: value for name, value in self._form_data.items() if isinstance(value, str)}
        objection = self.submitted(self.player, form)
        if not self._is_displayed():
            self._record_page_completion_time()
            self._increment_index_in_pages()
        elif objection:
            return self.render_page(self.get_context_data() | objection)
        return self._redirect_to_page_the_user_should_be_on()

    def inner_dispatch(self, request: Any) -> Any:
        try:
            return self.instead(self.player) or super().inner_dispatch(request)
        except Exception as error:
            if response := self.failed(error):
                return response
            raise


def set_payoff(participant: Participant, amount: Any, status: str) -> None:
    participant.payoff, participant.status = amount, status
