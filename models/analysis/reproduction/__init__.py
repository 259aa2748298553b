"""Both papers' figures and numbers, beside ours."""

from models.analysis.reproduction.report import reproduce_papers

__all__ = ["reproduce_papers"]
