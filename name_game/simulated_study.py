"""A study's settings as a setup to simulate."""

from typing import Any

from models.learners.catalog import stock_of
from models.simulation.name_game.setups import Setup

from .settings import NameGameSettings


def study_setup(study: NameGameSettings, **people: Any) -> Setup:
    """A full network of the study, with `people` saying how they learn, such as `model="tp"`.

    For a study with treatments, give one of its `variants()`.
    """
    size = stock_of(str(people.get("model", "tp")))
    stock = study.name_list or study.stock_names(size)[: size or study.bot_names]
    wanted = study.confederate_name
    own = {
        "confederates": study.confederate_seats,
        "edges": study.edges if study.network == "custom" else (),
        "game_seconds": max(study.game_seconds - study.start_seconds, 1e-9),
        "names": len(stock),
        "closed_list": bool(study.name_list),
        "challenger": stock.index(wanted) + 1 if wanted in stock else None,
    }
    return Setup.checked(study.model_dump(include=set(Setup.model_fields)) | own | people)
