"""Fills in the templates. Whatever is not marked as markup comes out as text."""

import jinja2

from searchrisk._plumbing.names import printable
from searchrisk._plumbing.percentages import percent
from searchrisk.drawing.palette import INK


def _plain(value: object) -> object:
    """XML has no way to write a control character."""
    if isinstance(value, float):
        return f"{round(value, 1):g}"
    return printable(value) if type(value) is str else value


_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("searchrisk.drawing"),
    autoescape=True,
    finalize=_plain,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["percent"] = percent
_TEMPLATES.globals["ink"] = INK


def render(template: str, **values: object) -> str:
    return _TEMPLATES.get_template(template).render(values)


def shortened(name: str, most: int) -> str:
    return name if len(name) <= most else name[: most - 1] + "…"
