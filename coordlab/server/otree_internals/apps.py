"""Makes oTree's apps, which have no folders: `intake`, `debrief`, and one from each Game."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import otree.checks
import otree.common
from otree.api import BaseConstants, BaseGroup, BasePlayer, BaseSubsession
from otree.templating.errors import TemplateError
from otree.templating.loader import ibis_loader, render

from coordlab.catalog import TEMPLATES as TEMPLATE_NAMES
from coordlab.engine import Game, StudySettings, Table
from coordlab.engine.person import Person
from coordlab.server.exports.catalog import all_tables
from coordlab.server.exports.codebook import codebook_rows
from coordlab.server.exports.files import table_csv
from coordlab.server.exports.participants import PARTICIPANTS
from coordlab.server.exports.sessions import SESSIONS
from coordlab.server.otree_internals import patch
from coordlab.server.otree_internals.bots import ClosingBot, ConsentBot, GameBot
from coordlab.server.pages.closing import About, Finish, Survey
from coordlab.server.pages.consent import Consent
from coordlab.server.pages.game import Instructions, Play
from coordlab.server.runtime import store
from coordlab.server.workers import run_in_subprocess
from models.errors import InputError

TEMPLATES = Path(__file__).parent.parent / "templates"


@dataclass
class CustomExport:
    """One of our tables, on the admin's Data page."""

    table: Table

    def as_csv(self, session: str | None) -> str:
        """oTree is made to prefer this, which spares it from loading every player first."""
        return run_in_subprocess(table_csv, store, self.table.name, session)

    def __call__(self, players: Iterable[Any]) -> Iterator[list[str]]:
        """The form that oTree documents."""
        yield self.table.header()
        for session in dict.fromkeys(player.session.code for player in players):
            yield from list(csv.reader(io.StringIO(self.as_csv(session))))[1:]


def make_apps(games: Mapping[str, Game]) -> None:
    apps = {
        "intake": _app("intake", "welcome", [Consent], ConsentBot, [PARTICIPANTS, SESSIONS]),
        "debrief": _app("debrief", "closing", [Survey, About, Finish], ClosingBot, []),
    }
    apps["intake"].custom_export_codebook = lambda players: codebook_rows(all_tables())
    for name, game in games.items():
        apps[name] = _app(name, game.name_in_url, [Instructions, Play], GameBot, game.tables)
        apps[name].page_sequence[0].questions = game.questions

    def find_template(name: str) -> Path:
        app, _, rest = name.partition("/")
        ours = games[app].folder / rest if app in games else TEMPLATES / name
        return ours if ours.is_file() else search(name)

    # oTree asks for APP and APP.tests.
    patch(otree.common, "import_module", lambda name: apps[name.partition(".")[0]])
    patch(otree.common, "is_noself", lambda app: True)
    patch(otree.checks, "uncalled_functions", lambda *app: None)  # it reads APP/__init__.py
    search = patch(ibis_loader, "search_template", find_template)


def check_templates(settings: StudySettings) -> None:
    """So that a slip in a game's wording refuses its session, and strands nobody."""
    instructions, play = otree.common.get_pages_module(settings.game).page_sequence
    about = otree.common.get_pages_module("debrief").page_sequence[1]
    for name, page in zip(TEMPLATE_NAMES, (instructions, play, about), strict=True):
        try:
            render(page.template_name, page.values(settings, Person("")))
        except TemplateError as error:
            cause = error.__cause__ if isinstance(error.__cause__, TemplateError) else error
            varies = getattr(settings, "treatments", None)
            hint = "; a setting that treatments vary cannot be shown" if varies else ""
            raise InputError(f"{settings.game}/{name}: {cause}{hint}") from None


def _app(
    name: str, in_url: str, pages: Sequence[type], bot: type, tables: Sequence[Table]
) -> SimpleNamespace:
    def own(title: str, base: Any, **fields: Any) -> Any:
        """oTree names a class's table and address by its module."""
        return type(base)(title, (base,), {"__module__": name, **fields})

    return SimpleNamespace(
        __doc__="",
        C=own("C", BaseConstants, NAME_IN_URL=in_url, PLAYERS_PER_GROUP=None, NUM_ROUNDS=1),
        Subsession=own("Subsession", BaseSubsession),
        Group=own("Group", BaseGroup),
        Player=own("Player", BasePlayer),
        page_sequence=[
            own(page.__name__, page, template_name=f"{name}/{page.__name__}.html") for page in pages
        ],
        PlayerBot=bot,
        **{f"custom_export_{t.name.removeprefix(f'{name}_')}": CustomExport(t) for t in tables},
    )
