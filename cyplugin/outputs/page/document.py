"""The viewer's files and a result's data, joined into one page."""

import base64
import html
import re
from functools import cache
from hashlib import sha256
from importlib.resources import files
from string import Template

import orjson

from cyplugin.outputs.page.report import Report

_MODULE_SYNTAX = re.compile(r"^import [^;]*;\n|^export ", re.MULTILINE)
_POLICY = "default-src 'none'; img-src data:; script-src {}; style-src {}"
SANDBOX = "allow-scripts allow-downloads allow-popups allow-popups-to-escape-sandbox"


def page(report: Report) -> str:
    """Write the page. Its policy lets it run its own script, and load nothing.

    The data is not compressed, since Cytoscape's side pane has no `DecompressionStream`.
    """
    script, style = _MODULE_SYNTAX.sub("", _joined("script")), _joined("style")
    data = orjson.dumps(report.as_data(), option=orjson.OPT_SERIALIZE_NUMPY)
    return Template(files(__package__).joinpath("frame.html").read_text("utf-8")).substitute(
        policy=_POLICY.format(_hash(script), _hash(style)),
        title=html.escape(report.title),
        style=style,
        script=script,
        data=data.decode().replace("<", r"\u003c"),  # so that no text can end its element
    )


def in_a_frame(report: Report) -> str:
    """Embed the page in another, such as a notebook, which it cannot reach."""
    return (
        f'<iframe title="{html.escape(report.title)}" sandbox="{SANDBOX}" width="100%" '
        f'height="680" style="border: 1px solid #DDE2EA" srcdoc="{html.escape(page(report))}">'
        "</iframe>"
    )


@cache
def _joined(folder: str) -> str:
    """Join a folder's files. Scripts share one scope, and none acts until all have loaded."""
    parts = sorted(files(__package__).joinpath(folder).iterdir(), key=lambda part: part.name)
    return "\n".join(part.read_text("utf-8") for part in parts if not part.name.startswith("."))


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(sha256(text.encode()).digest()).decode()}'"
