"""The studies that ship with coordlab: a game, and what differs from its defaults."""

from typing import Any

from models.games.mind_reading.sequences import PUBLISHED
from models.games.mind_reading.settings import MindReadingSettings
from models.games.settings import StudySettings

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
}
