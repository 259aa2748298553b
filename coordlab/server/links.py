"""Signed links. A link is the whole credential, and nothing that names a person makes one.

A participant's code, which exports and the monitor show, identifies them. Their ticket, which is
that code with its signature, admits them.
"""

import hmac
import os
from dataclasses import dataclass
from typing import Literal

SIGNATURE_LENGTH = 16

Kind = Literal["seat", "id"]  # what the label in someone's own link names
Reach = Literal["own", "shared", "public"]  # who can use a link: one person, all invited, or anyone


@dataclass(frozen=True)
class Signer:
    key: str

    def ticket(self, code: str) -> str:
        return code + self._signature(f"participant {code}")

    def study_path(self, study: str) -> str:
        """For anyone. It hides the study's name, which may give its purpose away."""
        return f"/study/{self._signature(f'study {study}')}"

    def own_path(self, study: str, kind: Kind, label: str) -> str:
        """For one seat or ID. It gives away neither another's link nor the study's."""
        return f"/study/{self._signature(f'{kind} {label.lower()} in {study}')}"

    def own_link(self, study: str, kind: Kind, label: str) -> str:
        return f"{self.own_path(study, kind, label)}?{kind}={label}"

    def demo_path(self, study: str) -> str:
        return f"/try/{study}/{self._signature(f'demo {study}')}"

    def _signature(self, purpose: str) -> str:
        digest = hmac.new(self.key.encode(), purpose.encode(), "sha256")
        return digest.hexdigest()[:SIGNATURE_LENGTH]


def signer() -> Signer:
    """This server's."""
    return Signer(os.environ["OTREE_SECRET_KEY"])


def code_in(ticket: str) -> str:
    return ticket[:-SIGNATURE_LENGTH]


def same_secret(given: str, expected: str) -> bool:
    """Compares in a time that tells a guesser nothing."""
    return hmac.compare_digest(given.encode(), expected.encode())
