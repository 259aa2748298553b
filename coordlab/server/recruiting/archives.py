"""Zip files, for a researcher who has the admin's login and no command line."""

import io
import tempfile
from collections.abc import Mapping
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from coordlab.server.exports.catalog import Source
from coordlab.server.exports.files import write_export
from coordlab.server.log import open_log
from coordlab.server.recruiting.batches import by_batch, members
from coordlab.server.recruiting.blocklist import list_file, to_keep_out
from coordlab.server.recruiting.payments import read_payments
from coordlab.server.recruiting.sheets import batch_files, record_sheet
from coordlab.server.store import Store


def batch_zip(store: Store, batch: int) -> bytes:
    return _zipped(batch_files(members(read_payments(store), batch)))


def everything_zip(store: Store) -> bytes:
    """The export in one folder, and all that names people in another. It issues no batch."""
    payments = read_payments(store)
    private = {"payments.csv": record_sheet(payments), "block-list.csv": block_list_file(store)}
    for batch in by_batch(payments).values():
        private |= {f"issued/{name}": content for name, content in batch_files(batch).items()}
    with tempfile.TemporaryDirectory() as scratch, open_log(store) as log:
        write_export((Source.stored(log, code) for code in log.sessions()), Path(scratch), False)
        export = {f"export/{path.name}": path for path in sorted(Path(scratch).iterdir())}
        return _zipped({**export, **{f"private/{name}": file for name, file in private.items()}})


def block_list_file(store: Store) -> bytes:
    return list_file(to_keep_out(store))


def _zipped(files: Mapping[str, bytes | Path]) -> bytes:
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for name, file in files.items():
            if isinstance(file, Path):
                archive.write(file, name)
            else:
                archive.writestr(name, file)
    return content.getvalue()
