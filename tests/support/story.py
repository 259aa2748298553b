"""A session's whole log, to look things up in."""

from study.exports.catalog import Source
from study.history import History


class Story:
    def __init__(self, records):
        self.records = list(records)
        self.events = [(record, record.event()) for record in self.records]
        self.source = Source.held(self.records)

    @property
    def session(self):
        return History(self.records).refold()

    def of(self, kind):
        return [(record, event) for record, event in self.events if isinstance(event, kind)]

    def games(self):
        return [(game.started, game.events) for game in History(self.records).games(lambda *_: 0)]

    def rows(self, table):
        cells = (row for _, rows in self.source.cells([table]) for row in rows)
        return [dict(zip(table.header(), row, strict=True)) for row in cells]
