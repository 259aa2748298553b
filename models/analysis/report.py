"""Writes results as one self-contained page, with each figure and table also as a file.

Tables go in a subfolder, where a later comparison of the same folder does not look for data.
"""

from base64 import b64encode
from html import escape
from io import BytesIO
from pathlib import Path

from models.analysis.results import Results
from models.errors import InputError
from models.spreadsheet import protect
from models.version import VERSION

PAGE = "report.html"
FORMATS = ("svg", "pdf", "png")

STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2330; max-width: 74rem;
       margin: 2rem auto; padding: 0 1rem }
h2 { font-size: 1.2rem; margin: 2.5rem 0 .25rem }
h2.section { font-size: 1.6rem; margin-top: 3rem; border-bottom: 2px solid #1c2330 }
li { overflow-wrap: anywhere }
.headline { font-size: 1.2rem }
.warning { background: #fff3cd; border: 2px solid #8a6100; padding: .6rem 1rem; font-weight: bold }
.caption, footer { color: #4d5666; margin-top: .25rem }
figure, footer { margin: 2.5rem 0 }
img { max-width: 100% }
.scroll { overflow-x: auto }
table { border-collapse: collapse; font-size: .875rem; font-variant-numeric: tabular-nums }
th, td { padding: .3rem .6rem; text-align: right; border-bottom: 1px solid #dcdfe5 }
th { border-bottom: 2px solid #1c2330; vertical-align: bottom }
th:first-child, td:first-child, .prose :is(th, td) { text-align: left }
.prose td { vertical-align: top; min-width: 4rem }
@media print {
  body { max-width: none; margin: 0; padding: 0; font-size: 10pt }
  .scroll { overflow: visible }
  table { font-size: 7pt; width: 100% }
  th, td, .prose td { padding: .15rem .2rem; min-width: 0; overflow-wrap: anywhere }
  details::details-content { content-visibility: visible }
  summary { display: none }
  figure, tr { break-inside: avoid }
  h2, .caption { break-after: avoid }
}
"""


def write_report(results: Results, folder: Path, *, overwrite: bool = False) -> Path:
    """Write every file, or none if one is in the way, and return the page's path."""
    from matplotlib import rc_context  # slow to load, and most commands write no report

    tables = {name: folder / "tables" / f"{name}.csv" for name in results.tables}
    images = {
        (name, kind): folder / "figures" / f"{name}.{kind}"
        for name in results.figures
        for kind in FORMATS
    }
    paths = [*tables.values(), *images.values()]
    check_room(folder, *paths, overwrite=overwrite)
    for path in paths:
        path.parent.mkdir(parents=True, exist_ok=True)

    for name, path in tables.items():
        safe = results[name].map(_csv_cell)
        safe.to_csv(path, index=False, encoding="utf-8-sig")
    for name in results.figures:
        figure = results.figure(name)
        figure.draw_without_rendering()
        figure.set_layout_engine("none")  # laid out once for all formats
        with rc_context({"pdf.fonttype": 42}):  # journals refuse the default, Type 3
            for kind in FORMATS:
                figure.savefig(images[name, kind], dpi=180)
    drawings = {name: images[name, "svg"].read_bytes() for name in results.figures}
    (folder / PAGE).write_text(_page(results, drawings), encoding="utf-8")
    return folder / PAGE


def standalone_page(results: Results) -> str:
    """The page alone, with no file for any figure or table."""
    drawings = {name: BytesIO() for name in results.figures}
    for name, drawing in drawings.items():
        results.figure(name).savefig(drawing, format="svg")
    return _page(results, {name: drawing.getvalue() for name, drawing in drawings.items()})


def check_room(folder: Path, *others: Path, overwrite: bool) -> None:
    check_free(folder / PAGE, *others, overwrite=overwrite)


def check_free(*paths: Path, overwrite: bool) -> None:
    for path in paths:
        if path.exists() and not overwrite:
            raise InputError(f"{path} already exists; choose another --out, or use --overwrite")


def _csv_cell(value: object) -> object:
    if isinstance(value, bool):
        return int(value)
    return protect(value) if isinstance(value, str) else value


def _page(results: Results, drawings: dict[str, bytes]) -> str:
    title = escape(results.title)
    return "\n".join(
        [
            '<!doctype html><html lang="en"><meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{title}</title><style>{STYLE}</style><main><h1>{title}</h1>",
            results.opening_html(),
            *(_part(results, name, drawings) for name in results.captions),
            f"</main><footer>Made by coordlab {VERSION}.</footer></html>",
        ]
    )


def _part(results: Results, name: str, drawings: dict[str, bytes]) -> str:
    if name in drawings:
        return _figure(results, name, drawings[name])
    if name in results.tables:
        return results.table_html(name, f"tables/{name}.csv")
    section = results.captions[name]
    heading = f'<h2 class="section">{escape(section.title)}</h2>' if section.title else ""
    return heading + "".join(f"<p>{escape(line)}</p>" for line in section.text.splitlines() if line)


def _figure(results: Results, name: str, svg: bytes) -> str:
    address = f"data:image/svg+xml;base64,{b64encode(svg).decode()}"
    return (
        f'<figure><img alt="{escape(results.heading(name))}" src="{address}">'
        f'<figcaption class="caption">{escape(results.captions[name].text)}</figcaption></figure>'
    )
