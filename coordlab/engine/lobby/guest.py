"""Takes a scripted player through the lobby."""

from dataclasses import dataclass

from coordlab.engine.lobby.messages import Ready
from coordlab.engine.machine import Command, ScriptedPlayer, Think, View

ASKED = ("called", "away")


@dataclass
class ViaLobby:
    player: ScriptedPlayer

    def notice(self, view: View, think: Think) -> float | None:
        return think() if view["phase"] in ASKED else self.player.notice(view, think)

    def act(self, view: View) -> Command | None:
        return Ready() if view["phase"] in ASKED else self.player.act(view)
