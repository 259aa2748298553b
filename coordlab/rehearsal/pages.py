"""Goes through the pages before and after a game, knowing only what their HTML says."""

import re
import time
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import requests

from coordlab.rehearsal.server import http_client

RETRY_SECONDS = 120


@dataclass
class Page:
    url: str
    html: str

    @cached_property
    def name(self) -> str:
        return self.url.split("/")[-2]

    def find(self, pattern: str) -> list[str]:
        return re.findall(pattern, self.html)


class Visitor:
    """One person's browser, without the game. Its calls block, and outlast a server's restart."""

    page: Page

    def __init__(self, known_answers: dict[str, int] | None = None) -> None:
        self.known_answers = {} if known_answers is None else known_answers  # may be shared
        self.client = http_client()

    def open(self, url: str, form: dict[str, str] | None = None) -> Page:
        deadline = time.monotonic() + RETRY_SECONDS
        while True:
            try:
                response = self.client.request(
                    "GET" if form is None else "POST", url, data=form, timeout=RETRY_SECONDS
                )
                response.raise_for_status()
            except requests.RequestException as error:
                lasting = error.response is not None and error.response.status_code != 503
                if lasting or time.monotonic() > deadline:
                    raise
                time.sleep(0.2)
            else:
                self.page = Page(response.url, response.text)
                return self.page

    def reload(self) -> Page:
        return self.open(self.page.url)

    def submit(self, **form: str) -> Page:
        return self.open(self.page.url, form)

    def reach_game(self, link: str) -> str:
        """Consent and pass the check, trying each answer in turn.

        Returns the socket's path, or "" if there is no game for them.
        """
        self.open(link)
        self.submit(consent="yes")
        misses = Counter(self.known_answers)
        while self.page.name == "Instructions":
            misses.update(self.page.find(r'data-wrong="(\w+)"'))
            questions = self.page.find(r'type="radio" name="(\w+)"')
            self.submit(**{name: str(misses[name]) for name in questions})
        self.known_answers.update(misses)
        self.client.close()
        return "".join(self.page.find(r'data-socket="([^"]+)"'))

    def finish(self) -> str:
        """Go on from a game that is over. Returns the total that the last page shows, if any."""
        if self.reload().name == "Survey":
            self.submit(strategy="Scripted participant.")
        if self.page.name == "About":
            self.submit(read="yes")
        self.client.close()
        return "".join(self.page.find(r'id="total">([^<]+)'))
