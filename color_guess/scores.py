"""What a code is worth."""

from .settings import ColorGuessSettings


def count_right(code: str, secret: str) -> int:
    return sum(guess == truth for guess, truth in zip(code, secret, strict=True))


def score_parts(settings: ColorGuessSettings, code: str | None, secret: str) -> dict[str, int]:
    return {
        "finishing": settings.finish_points if code else 0,
        "positions": settings.position_points * count_right(code, secret) if code else 0,
        "whole": settings.code_points if code == secret else 0,
    }
