import pytest

from tests.support.color_export import play_session, save_tables


@pytest.fixture
def export(tmp_path):
    """Write one simulated session, or tables of one's own, as the server's export does."""

    def write(tables=None, folder="out", **settings):
        return save_tables(tables or play_session(**settings), tmp_path / folder)

    return write
