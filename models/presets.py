"""The studies that ship with coordlab: a game, and what differs from its defaults."""

from typing import Any

from models.games.color_guess.settings import ColorGuessSettings
from models.games.mind_reading.sequences import PUBLISHED
from models.games.mind_reading.settings import MindReadingSettings
from models.games.name_game.settings import NameGameSettings
from models.games.settings import StudySettings

NAMING: dict[str, Any] = {"title": "The name game"}

PRESETS: dict[str, tuple[type[StudySettings], dict[str, Any]]] = {
    "mind_reading": (MindReadingSettings, {"title": "The signal game"}),
    "mind_reading_demo": (
        MindReadingSettings,
        {
            "title": "The signal game",
            "demo": True,
            "conditions": {"16": PUBLISHED["16"]},
            "matching_seconds": 2,
            "sender_seconds": 0.5,
        },
    ),
    "name_game": (NameGameSettings, NAMING),
    "name_game_lattice": (NameGameSettings, NAMING | {"network": "lattice"}),
    "name_game_random": (NameGameSettings, NAMING | {"network": "random"}),
    "name_game_tipping": (
        NameGameSettings,
        NAMING | {"confederates": 6, "rounds": 70, "participation_fee": "1.50"},
    ),
    "name_game_demo": (
        NameGameSettings,
        NAMING
        | {
            "demo": True,
            "bots": 23,
            "rounds": 32,
            "bot_names": 5,
            "bot_seconds": 1.5,
            "bots_keep_pace": False,
            "feedback_seconds": 1.5,
        },
    ),
    "color_guess": (ColorGuessSettings, {"title": "The colour code", "participation_fee": "5.00"}),
    "color_guess_demo": (
        ColorGuessSettings,
        {
            "title": "The colour code",
            "demo": True,
            "players": 12,
            "bots": 11,
            "games": ["random"],
            "order": "listed",
            "briefing_seconds": 8,
            "game_seconds": 90,
            "bot_seconds": 8,
            "reveal_code": True,
        },
    ),
}
