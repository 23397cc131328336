"""A GPML file's elements, in the same terms for 2013a and 2021, and how they are drawn."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from graphlib import TopologicalSorter
from itertools import pairwise
from math import cos, isfinite, pi, sin, tan
from xml.etree.ElementTree import Element

from cyplugin.inputs.pathways.diagram import GROUP_MARGINS
from cyplugin.model.drawing import BLACK, Box, Drawing, Label, Line, Mark, shrunk
from cyplugin.model.drawing.geometry import Points, at_share, bezier, distances

LINES = ("Interaction", "GraphicalLine")

_KINDS = ("DataNode", "Label", "Shape", "Group", "State", *LINES)
_NAMES_OF_2013 = {
    "elementid": "graphid",
    "elementref": "graphref",
    "identifier": "id",
    "datasource": "database",
    "halign": "align",
    "bordercolor": "color",
    "linecolor": "color",
    "borderstyle": "linestyle",
    "borderwidth": "linethickness",
    "linewidth": "linethickness",
}
_HEADS_OF_2013 = {
    "Undirected": "Line",
    "Directed": "Arrow",
    "Conversion": "mim-conversion",
    "Inhibition": "mim-inhibition",
    "Catalysis": "mim-catalysis",
    "Stimulation": "mim-stimulation",
    "Binding": "mim-binding",
    "Translocation": "mim-translocation",
    "TranscriptionTranslation": "mim-transcription-translation",
}
_GROUPS_OF_2013 = {"Transparent": "Group", "Group": "None", "Analog": "None", "Paralog": "None"}

Attributes = dict[str, str]
"""Under their names in 2013a, in lower case."""


@dataclass
class Item:
    """One element, with the attributes of its graphics and its cross-reference."""

    kind: str
    identity: str
    attributes: Attributes
    points: list[Attributes] = field(default_factory=list)
    anchors: list[Attributes] = field(default_factory=list)
    pubmed_ids: list[str] = field(default_factory=list)
    group: str | None = None
    """The identity of the group that it is in."""

    def get(self, name: str, default: str = "") -> str:
        """Return an attribute."""
        return self.attributes.get(name, default)


def items_of(root: Element, kinds: tuple[str, ...] = _KINDS) -> list[Item]:
    """List a pathway's elements, kind by kind, each with an identity of its own."""
    notes, items, taken = _notes(root), list[Item](), set[str]()
    parents = {
        s: node for node in root.iterfind(".//{*}DataNode") for s in node.iterfind("*/{*}State")
    }
    for kind in kinds:
        for element in root.iterfind(f".//{{*}}{kind}"):
            attributes = _attributes(element, notes)
            if element in parents:
                attributes["graphref"] = parents[element].attrib["elementId"]
            identity = attributes.get("graphid", "")
            identity = identity if identity and identity not in taken else f"item {len(items)}"
            taken.add(identity)
            items.append(item := Item(kind, identity, attributes))
            if kind in LINES:
                _add_line_parts(item, element, notes)
    groups = {i.get("groupid", i.identity): i.identity for i in items if i.kind == "Group"}
    for item in items:
        item.group = groups.get(item.get("groupref"))
    return items


def _renamed(element: Element) -> Attributes:
    return {_NAMES_OF_2013.get(k.lower(), k.lower()): value for k, value in element.items()}


def _attributes(element: Element, notes: dict[str, Attributes]) -> Attributes:
    found = _renamed(element)
    if element.tag.endswith("Group") and "type" in found:
        found["style"] = _GROUPS_OF_2013.get(found["type"], found["type"])
    for child in element:
        match child.tag.rpartition("}")[2]:
            case "Graphics" | "Xref":
                found = _renamed(child) | found
            case "Attribute" if child.get("Key", "").endswith("DoubleLineProperty"):
                found["linestyle"] = "Double"
            case "Attribute" if child.get("Key", "").endswith("StateRotation"):
                found["rotation"] = child.attrib["Value"]
            case "Comment" if site := re.search(r"\bposition=(\w+)", child.text or ""):
                found["position"] = site[1]
            case "AnnotationRef":
                found = notes.get(child.attrib["elementRef"], {}) | found
    return found


def _add_line_parts(item: Item, element: Element, notes: dict[str, Attributes]) -> None:
    item.points = list(map(_renamed, element.iterfind("*/{*}Point")))
    item.anchors = list(map(_renamed, element.iterfind("*/{*}Anchor")))
    for point in item.points:
        head = point.get("arrowhead", "Line")
        point["arrowhead"] = _HEADS_OF_2013.get(head, head)
    cited = [reference.text for reference in element.iterfind("{*}BiopaxRef")]
    cited += [reference.get("elementRef") for reference in element.iterfind("{*}CitationRef")]
    item.pubmed_ids = [found for k in cited if (found := notes.get(k or "", {}).get("pubmed"))]


def _notes(root: Element) -> dict[str, Attributes]:
    """Find, by their ID, the `pubmed` ID of publications and the `position` of sites."""
    notes = {
        identity: {"pubmed": xref.findtext("{*}ID", "")}
        for xref in root.iterfind("{*}Biopax/{*}PublicationXref")
        for name, identity in xref.items()
        if name.endswith("}id") and xref.findtext("{*}DB") == "PubMed"
    }
    for citation in root.iterfind("*/{*}Citation"):
        for xref in citation.iterfind("{*}Xref"):
            if xref.get("dataSource", "").lower() == "pubmed":
                notes[citation.attrib["elementId"]] = {"pubmed": xref.attrib["identifier"]}
    for note in root.iterfind("*/{*}Annotation[@type='position']"):
        notes[note.attrib["elementId"]] = {"position": note.attrib["value"]}
    return notes


_LAYERS = {"Group": 0x1000, "Shape": 0x4000, "Label": 0x7000, "DataNode": 0x8000}
"""PathVisio's, for an element that states none. Lines lie between groups and shapes."""
_LINE_LAYER = 0x3000
_ROUND_ANCHOR = 8.0


class Pathway:
    """The marks of a pathway's elements and anchors, by their identity."""

    def __init__(self, items: list[Item]) -> None:
        self.items = {item.identity: item for item in items}
        self.boxes: dict[str, Box] = {}
        self.lines: dict[str, Line] = {}
        self._layers: dict[str, float] = {}
        self._hosts = {a.get("graphid"): (item, a) for item in items for a in item.anchors}
        self._courses: dict[str, Points] = {}
        for item in items:
            if item.kind in LINES:
                self._add_line(item)
            elif item.kind == "State":
                self._add_state(item)
            elif item.kind != "Group":
                centre = complex(number(item.get("centerx")), number(item.get("centery")))
                self._add(item, box_of(item, centre))
        self._frame_groups(items)

    def add_dot(self, place: complex, identity: str | None = None) -> str:
        """Add an unseen box for a line to end on. Return its identity."""
        if not identity or identity in self.boxes or identity in self.items:
            identity = f"point {len(self.boxes)}"
        self.boxes[identity], self._layers[identity] = Box(place, 1, 1, "none"), _LINE_LAYER
        return identity

    def drawing(self, nodes: list[str], edges: list[str]) -> Drawing:
        """Draw everything, given the identities of the network's nodes and edges."""
        marks: dict[str, Mark] = {**self.boxes, **self.lines}
        marks |= {k: replace(self.boxes[k], node=row) for row, k in enumerate(nodes)}
        marks |= {k: replace(self.lines[k], edge=row) for row, k in enumerate(edges)}
        order = sorted(filter(self._is_on_the_board, marks), key=self._layers.__getitem__)
        return Drawing(tuple(marks[identity] for identity in order))

    def _is_on_the_board(self, identity: str) -> bool:
        """PathVisio shows nothing above or left of 0, where leftovers lie. A molecule may count."""
        corners, item = self._corners(identity), self.items.get(identity)
        is_seen = max(c.real for c in corners) >= 0 and max(c.imag for c in corners) >= 0
        return is_seen or (item is not None and item.kind == "DataNode")

    def _add(self, item: Item, box: Box) -> None:
        self.boxes[item.identity] = box
        self._layers[item.identity] = number(item.get("zorder", str(_LAYERS.get(item.kind, 0))))

    def _add_state(self, item: Item) -> None:
        if owner := self.boxes.get(item.get("graphref")):
            across, down = number(item.get("relx")), number(item.get("rely"))
            away = complex(across * owner.width, down * owner.height) / 2
            self._add(item, box_of(item, owner.centre + away))
            self._layers[item.identity] = (
                max(_LAYERS["DataNode"], self._layers[item.get("graphref")]) + 10
            )

    def _add_line(self, item: Item) -> None:
        line = self.lines[item.identity] = line_of(item, self._course(item))
        layer = self._layers[item.identity] = number(item.get("zorder", str(_LINE_LAYER)))
        for anchor in item.anchors:
            place = at_share(line.points, number(anchor.get("position", "0.5")))
            dot = anchor["graphid"] = self.add_dot(place, anchor.get("graphid"))
            if "Circle" in (anchor.get("shape"), anchor.get("shapetype")):
                look = Box(
                    place, _ROUND_ANCHOR, _ROUND_ANCHOR, "ellipse", (line.colour,), line.colour
                )
                self.boxes[dot], self._layers[dot] = look, layer + 0.5

    def _course(self, item: Item) -> Points:
        if item.identity not in self._courses:
            points = self._courses[item.identity] = tuple(map(place_of, item.points))
            if (kind := item.get("connectortype")) in ("Elbow", "Curved"):
                span = points[-1] - points[0]
                ways = self._way(item.points[0], span, -1), self._way(item.points[-1], span, 1)
                points = elbow(points, ways)
                points = curve(points) if kind == "Curved" else points
            elif kind != "Segmented":
                points = points[0], points[-1]
            self._courses[item.identity] = points
        return self._courses[item.identity]

    def _way(self, point: Attributes, span: complex, if_loose: complex) -> complex:
        reference = point.get("graphref", "")
        if reference in self.items:
            across, down = (number(point.get(name, "0")) for name in ("relx", "rely"))
            return way_of(complex(across, down))
        if reference not in self._hosts:
            return if_loose
        host, anchor = self._hosts[reference]
        if host.get("connectortype") in ("Elbow", "Curved"):
            return way_off_an_elbow(self._course(host), number(anchor["position"]))
        return way_off_a_straight(self._course(host), span)

    def _frame_groups(self, items: list[Item]) -> None:
        """Draw each group around its members, inner groups first. An empty one is not drawn."""
        members = defaultdict(list)
        for item in items:
            if item.group:
                members[item.group].append(item.identity)
        for identity in TopologicalSorter(members).static_order():
            corners = [c for member in members.get(identity, ()) for c in self._corners(member)]
            if corners:
                group = self.items[identity]
                margin = GROUP_MARGINS.get(group.get("style"), GROUP_MARGINS["Group"]) * (1 + 1j)
                across, down = [c.real for c in corners], [c.imag for c in corners]
                low, high = complex(min(across), min(down)), complex(max(across), max(down))
                self.boxes[identity] = frame_of(group, low - margin, high + margin)
                self._layers[identity] = _LAYERS["Group"]

    def _corners(self, identity: str) -> Points:
        if box := self.boxes.get(identity):
            return box.centre - half_extent(box), box.centre + half_extent(box)
        line = self.lines.get(identity)
        return (line.points[0], line.points[-1]) if line else ()


def place_of(point: Attributes) -> complex:
    """Return where a line's point lies."""
    return complex(number(point["x"]), number(point["y"]))


_SHAPES = {
    "none": "none",
    "ellipse": "oval nucleus vesicle cella organa organb organc miminteraction coronavirusicon",
    "round-rectangle": "roundedrectangle cell organelle membrane extracellularregion cellicon",
    "wedge": "triangle",
    "pentagon": "pentagon",
    "hexagon": "hexagon proteincomplex ribosome",
    "chamfered": "octagon",
    "arc": "arc",
    "brace": "brace",
    "degradation": "mimdegradation degradation",
    "mitochondrion": "mitochondria",
    "endoplasmic-reticulum": "endoplasmicreticulum",
    "sarcoplasmic-reticulum": "sarcoplasmicreticulum",
    "golgi": "golgiapparatus",
}
_SHAPE_OF = {word: shape for shape, words in _SHAPES.items() for word in words.split()}
_HEADS = {
    "Line": "none",
    "TBar": "tee",
    "mim-inhibition": "tee",
    "mim-stimulation": "open_delta",
    "mim-necessary-stimulation": "cross_open_delta",
    "mim-catalysis": "open_circle",
    "mim-binding": "arrow",
    "mim-modification": "arrow",
    "mim-transcription-translation": "transcription",
    "mim-cleavage": "cleavage",
    "mim-covalent-bond": "bond",
    "mim-branching-left": "branch-left",
    "mim-branching-right": "branch-right",
    "mim-gap": "gap",
    "LigandRound": "circle",
    "LigandSquare": "square",
    "Receptor": "fork",
    "ReceptorRound": "cup",
    "ReceptorSquare": "bond",
}
_STYLES = {"Broken": "dashed", "Dashed": "dashed", "Double": "double"}
_QUARTERS = {"Top": 0, "Right": 1, "Bottom": 2, "Left": 3}
_NAMED_COLOURS = {
    "aqua": "00ffff", "black": "000000", "blue": "0000ff", "fuchsia": "ff00ff", "gray": "808080",
    "green": "008000", "lime": "00ff00", "maroon": "800000", "navy": "000080", "olive": "808000",
    "purple": "800080", "red": "ff0000", "silver": "c0c0c0", "teal": "008080", "white": "ffffff",
    "yellow": "ffff00",
}  # fmt: skip
_GROUP = Box(0j, 0, 0, fills=("#B4B46419",), colour="#808080", style="dashed")
_GROUPS = {
    "Group": replace(_GROUP, shape="none", fills=()),
    "Complex": replace(_GROUP, shape="chamfered", corner=18, style="solid"),
    "Pathway": replace(_GROUP, fills=("#00FF000C",)),
}
_TEXT_MARGIN = 5.0
_STATE_FONT = 10.0
_RAISED = 0.075
"""PathVisio centres several lines as if each were taller than it is."""


def number(text: str) -> float:
    """Read a coordinate or a size."""
    if not (isfinite(value := float(text)) and abs(value) < 1e7):
        raise ValueError(text)
    return value


def box_of(item: Item, centre: complex) -> Box:
    """Draw a molecule, a state, a label or a shape."""
    is_filled = item.kind in ("DataNode", "State")
    shape = item.get("shapetype", "None" if item.kind == "Label" else "Rectangle")
    fill = _colour(item.get("fillcolor", "White" if is_filled else "Transparent"))
    turn = item.get("rotation", "0")
    box = Box(
        centre=centre,
        width=abs(number(item.get("width"))),
        height=abs(number(item.get("height"))),
        shape=_SHAPE_OF.get(re.sub(r"\W", "", shape.lower()), "rectangle"),
        fills=(fill,) if fill else (),
        colour=_colour(item.get("color", "Black")) or BLACK,
        thickness=number(item.get("linethickness", "1")),
        style=_STYLES.get(item.get("linestyle"), "solid"),
        rotation=_QUARTERS[turn] * pi / 2 if turn in _QUARTERS else number(turn),
        corner=10.0,
    )
    label = _label(item, box)
    if box.shape == "hexagon":  # PathVisio's is regular, so does not reach its box's top
        box = replace(box, height=box.height * sin(pi / 3))
    # PathVisio cuts off what does not fit. Left as it is, that text would run under other boxes.
    is_framed = item.kind != "Shape" and box.shape != "none"
    return replace(box, label=shrunk(label, box.width - 1) if is_framed else label)


def frame_of(item: Item, low: complex, high: complex) -> Box:
    """Draw a group between two corners. Only one that is a pathway shows its name."""
    look, size = _GROUPS.get(item.get("style"), _GROUP), high - low
    name = item.get("textlabel") if item.get("style") == "Pathway" else ""
    return replace(
        look,
        centre=(low + high) / 2,
        width=size.real,
        height=size.imag,
        corner=min(look.corner, size.real / 2.5, size.imag / 2.5),
        label=shrunk(Label(name, 32, look.colour, family="serif"), size.real, least=0.2),
    )


def line_of(item: Item, points: Points) -> Line:
    """Draw a line along its course."""
    start, end = (_HEADS.get(item.points[k]["arrowhead"], "triangle") for k in (0, -1))
    thickness = number(item.get("linethickness", "1"))
    colour = _colour(item.get("color", "Black")) or BLACK
    style = _STYLES.get(item.get("linestyle"), "solid")
    return Line(points, colour, thickness, style, start, end, (1 + 0.3 * thickness) / 1.4)


def half_extent(box: Box) -> complex:
    """Return how far a box reaches across and down from its middle, once it is turned."""
    along, aside = abs(cos(box.rotation)), abs(sin(box.rotation))
    across, down = box.width * along + box.height * aside, box.width * aside + box.height * along
    return complex(across, down) / 2


def _label(item: Item, box: Box) -> Label:
    is_state, name = item.kind == "State", item.get("fontname").lower()
    align = item.get("align", "Center").lower()
    valign = item.get("valign", "Middle" if is_state else "Top").lower().replace("middle", "center")
    reach = half_extent(box) - _TEXT_MARGIN * (1 + 1j)
    across, down = {"left": -1, "right": 1}.get(align, 0), {"top": -1, "bottom": 1}.get(valign, 0)
    text = item.get("textlabel").replace("\r", "").rstrip("\n")
    size = number(item.get("fontsize", str(_STATE_FONT if is_state else 12)))
    raised = 0 if down else _RAISED * size * text.count("\n")
    return Label(
        text=text,
        size=size,
        colour=_colour(item.get("textcolor", "Transparent")) or box.colour,
        bold=item.get("fontweight") == "Bold" or "black" in name,
        italic=item.get("fontstyle") == "Italic",
        family="serif" if "times" in name else "monospace" if "courier" in name else "sans-serif",
        offset=complex(across * reach.real, down * reach.imag - raised),
        align=align if across else "center",
        valign=valign if down else "center",
    )


def _colour(text: str) -> str | None:
    """Return None for what is transparent."""
    digits = _NAMED_COLOURS.get(text.lower(), text.removeprefix("#")).upper()
    if not re.fullmatch(r"[\dA-F]{6}([\dA-F]{2})?", digits) or digits[6:] == "00":
        return None
    return "#" + (digits[:6] if digits[6:] == "FF" else digits)


_CLEARANCE = 20.0
_TIE = 1e-9


def way_of(vector: complex) -> complex:
    """Return the way that is nearest to a direction."""
    if abs(vector.real) > abs(vector.imag):
        return 1 if vector.real > 0 else -1
    return 1j if vector.imag > 0 else -1j


def elbow(points: Sequence[complex], ways: tuple[complex, complex]) -> Points:
    """Return the corners of a line that runs only across and down.

    >>> elbow([0j, 100 + 50j], (1, -1j))
    (0j, (100+0j), (100+50j))
    """
    (start, *given, end), (out, back) = points, ways
    first, last = start + _CLEARANCE * out, end + _CLEARANCE * back
    usual = [[], [first], [first, last], [first, (start + end) / 2, last]][
        _turns(end - start, ways)
    ]
    corners, way = [start], out
    for stop in (*(given if len(given) == len(usual) else usual), end):
        corners.append(corners[-1] + way * ((stop - corners[-1]) / way).real)
        way *= 1j
    return (*corners, end)


def curve(corners: Points) -> Points:
    """Round an elbowed line. The curve touches the middle of each of its inner stretches."""
    stops = [corners[0], *((a + b) / 2 for a, b in pairwise(corners[1:-1]))]
    controls = [(a, a, turn, b) for (a, b), turn in zip(pairwise(stops), corners[1:], strict=False)]
    controls.append((stops[-1], corners[-2], corners[-1], corners[-1]))
    return (corners[0], *(point for piece in controls for point in bezier(*piece)[1:]))


def way_off_an_elbow(host: Points, share: float) -> complex:
    """Return the way in which a line leaves an anchor on an elbowed or curved line."""
    reached = distances(host)
    k = next((k for k, far in enumerate(reached) if far > share * reached[-1]), len(host) - 1)
    step = host[k] - host[k - 1]
    if abs(step.real) > _TIE:
        return 1j if step.real > 0 else -1j
    return 1 if step.imag > 0 else -1


def way_off_a_straight(host: Points, span: complex) -> complex:
    """Return the way in which a line that covers `span` leaves an anchor on a straight line."""
    way = -way_of(span)
    along = (host[-1] - host[0]) / way
    return way * 1j if abs(along.imag) <= tan(pi / 6) * abs(along.real) else way


def _turns(span: complex, ways: tuple[complex, complex]) -> int:
    """Count the stretches between an elbow's first and last."""
    across = span.real or -_TIE
    span = complex(across, span.imag or _TIE * (1 if across > 0 else -1))
    out, back = ways
    face_each_other = (span / out).real > 0 and (span / back).real < 0
    if out == back:
        return 1
    return (1 if out == -back else 0) + (0 if face_each_other else 2)
