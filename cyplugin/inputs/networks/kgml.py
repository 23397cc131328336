"""KGML, the format of KEGG's pathways, in the columns that KEGGscape gives them."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import inf
from xml.etree.ElementTree import Element

from cyplugin.inputs.drawings.cx2 import colour
from cyplugin.inputs.drawings.gpml import number
from cyplugin.inputs.drawings.sketch import head_for
from cyplugin.inputs.files import File
from cyplugin.inputs.networks.elements import Elements
from cyplugin.inputs.pathways.diagram import (
    KEGG_GENES,
    KEGG_GROUP,
    KEGG_IDENTITY,
    KEGG_SUBTYPES,
    KEGG_TYPE,
)
from cyplugin.model import vocabulary
from cyplugin.model.cells import column_text
from cyplugin.model.drawing import BLACK, WHITE, Box, Drawing, Label, Later, Line, shrunk, wrapped
from cyplugin.model.drawing.connectors import around
from cyplugin.model.drawing.geometry import Points, at_share, distances, stretch, unit
from cyplugin.model.network import Network


def read_kgml(file: File, root: Element) -> Network:
    """Read a pathway. A reaction runs from its substrates through its enzyme to its products."""
    entries = {e.attrib["id"]: e for e in root.iterfind("entry") if e.find("graphics") is not None}
    group_of = {c.get("id"): k for k, entry in entries.items() for c in entry.iterfind("component")}
    elements, boxes = Elements(), list(map(box_of, entries.values()))
    for (identity, entry), box in zip(entries.items(), boxes, strict=True):
        is_title = entry.find("graphics[@name]") is not None and box.shape == "none"
        elements.nodes[identity] = {
            "name": " ".join(box.label.text.removesuffix("…").split()),
            KEGG_GENES: "|".join(entry.get("name", "").split()),
            KEGG_TYPE: "label" if is_title else entry.get("type"),
            KEGG_IDENTITY: identity,
            KEGG_GROUP: group_of.get(identity),
        }
    linked = set()
    for a, b, kind, subtypes in _edges(root):
        # These relations repeat what the reactions say, where the file has those.
        is_repeated = kind in ("ECrel", "maplink") and frozenset((a, b)) in linked
        if a in entries and b in entries and not is_repeated:
            elements.edges.append((a, b, {"interaction": kind, KEGG_SUBTYPES: subtypes}))
            linked.add(frozenset((a, b)))
    network = elements.network(file, root.get("title"))
    strokes = list(map(strokes_of, entries.values()))
    return replace(network, load_drawing=Later(partial(kegg_drawing, network, boxes, strokes)))


def _edges(root: Element) -> Iterator[tuple[str | None, str | None, str, list[str]]]:
    maps = {entry.get("id") for entry in root.iterfind("entry[@type='map']")}
    for reaction in root.iterfind("reaction"):
        enzyme, kind = reaction.get("id"), reaction.get("type", "irreversible")
        yield from ((s.get("id"), enzyme, kind, []) for s in reaction.iterfind("substrate"))
        yield from ((enzyme, p.get("id"), kind, []) for p in reaction.iterfind("product"))
    for relation in root.iterfind("relation"):
        a, b, kind = (relation.attrib[name] for name in ("entry1", "entry2", "type"))
        compounds = [s.get("value") for s in relation.iterfind("subtype[@name='compound']")]
        if kind not in ("ECrel", "maplink") or not compounds:
            yield a, b, kind, _subtypes(relation)
        for compound in compounds if kind in ("ECrel", "maplink") else ():
            steps = (a, compound), (compound, b)
            yield from ((p, q, kind, []) for p, q in steps if kind == "ECrel" or maps & {p, q})


def _subtypes(relation: Element) -> list[str]:
    """List a relation's subtypes, and its type if only that gives direction or transcription."""
    kind, names = relation.attrib["type"], [s.attrib["name"] for s in relation.iterfind("subtype")]
    meant = vocabulary.interaction("|".join(names))
    says_more = meant.directed is None or (kind == "GErel" and not meant.transcriptional)
    return [*names, kind] if names and says_more else names


_FONT = 9.0
_DOT = 8.0
_MODIFICATIONS = {
    "phosphorylation": "+p",
    "dephosphorylation": "\u2212p",
    "ubiquitination": "+u",
    "glycosylation": "+g",
    "methylation": "+m",
    "expression": "e",
    "repression": "e",
    "dissociation": "+",
    "missing interaction": "/",
}


def strokes_of(entry: Element) -> list[Points]:
    """Return the lines that an entry is drawn as, as enzymes are in the maps of all metabolism."""
    lists = (list(map(number, g.attrib["coords"].split(","))) for g in entry.iterfind("*[@coords]"))
    return [tuple(map(complex, xy[::2], xy[1::2])) for xy in lists if len(xy) >= 4]


def box_of(entry: Element) -> Box:
    """Draw an entry. KEGG names only the first of several genes."""
    look, kind = next(entry.iterfind("graphics")).attrib, entry.get("type")
    name, ink = look.get("name", ""), colour(look, "fgcolor", BLACK)
    if kind != "map":
        name = name.split(",")[0].rstrip(".") + "…" * (len(entry.get("name", "").split()) > 1)
    if strokes := strokes_of(entry):
        centre, width, height = at_share(strokes[0], 0.5), _DOT, _DOT
    else:
        centre = complex(number(look.get("x", "0")), number(look.get("y", "0")))
        width, height = number(look.get("width", "45")), number(look.get("height", "17"))
    box = Box(centre, width, height, fills=(colour(look, "bgcolor", WHITE),), colour=ink)
    if kind == "group":
        return replace(box, fills=())
    if name.startswith("TITLE:"):
        title = Label(name.removeprefix("TITLE:"), 1.3 * _FONT, bold=True)
        return replace(box, shape="none", fills=(), label=title)
    if kind == "map":
        label = wrapped(Label(name, _FONT), width - 4)
        return replace(box, shape="round-rectangle", corner=8, colour="#BBBBBB", label=label)
    if strokes or look.get("type") == "circle":
        label = Label(name, 0.8 * _FONT, offset=1j * height / 2, valign="top")
        return replace(box, shape="rectangle" if strokes else "ellipse", label=label)
    return replace(box, label=shrunk(Label(name, _FONT), width - 2))


def kegg_drawing(network: Network, boxes: list[Box], strokes: list[list[Points]]) -> Drawing:
    """Join the boxes of a pathway's nodes by its edges."""
    boxes = [replace(box, node=row) for row, box in enumerate(boxes)]
    pairs = network.pairs.tolist()
    free = [(boxes[a], boxes[b]) for a, b in pairs if not (strokes[a] or strokes[b])]
    courses = iter(around(free, [box for box in boxes if box.fills]))
    lines = [
        Line(s, box.colour) for box, parts in zip(boxes, strokes, strict=True) for s in parts[1:]
    ]
    types, subtypes = (column_text(network.edges, k) for k in ("type_column", "subtype_column"))
    for row, ((a, b), kind, cell) in enumerate(zip(pairs, types, subtypes, strict=True)):
        if strokes[a]:
            points = _half(strokes[a][0], boxes[b].centre)
        elif strokes[b]:
            points = _half(strokes[b][0], boxes[a].centre)[::-1]
        else:
            points = next(courses)
        meaning = vocabulary.interaction(cell or kind)
        signs = " ".join(filter(None, map(_MODIFICATIONS.get, cell.split("|"))))
        lines.append(
            Line(
                points,
                style="dashed" if "indirect" in cell or kind == "maplink" else "solid",
                end=head_for(meaning.directed is not False, meaning.sign),
                head_size=0.8,
                label=Label(signs, 0.8 * _FONT, offset=-7j * unit(points[-1] - points[0])),
                edge=row,
            )
        )
    return Drawing((*lines, *sorted(boxes, key=lambda box: bool(box.fills))))


def _half(stroke: Points, towards: complex) -> Points:
    """Return the half of an enzyme's line that leads from its middle to a compound."""
    stroke = stroke[::-1] if abs(stroke[0] - towards) < abs(stroke[-1] - towards) else stroke
    return stretch(stroke, distances(stroke)[-1] / 2, inf)
