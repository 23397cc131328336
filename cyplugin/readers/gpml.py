"""GPML 2013a, the format of WikiPathways, as boxes and lines for `cyplugin.pathways`."""

from xml.etree.ElementTree import Element

import numpy as np

from cyplugin.errors import InputError
from cyplugin.network import Network
from cyplugin.pathways.diagram import ANCHORS, GROUP
from cyplugin.readers.elements import Elements
from cyplugin.readers.files import File

_GROUP_MARGIN = 8.0


def read_gpml(file: File, root: Element) -> Network:
    """Read a pathway. Graphical lines are only decoration, and are left out."""
    if root.find("{*}DataNodes") is not None:
        raise InputError(f"{file.name} is GPML 2021. Save it as GPML 2013a, which CyFlux reads.")
    elements = Elements()
    groups = {
        g.get("GroupId"): g.get("GraphId", f"group {k}")
        for k, g in enumerate(root.findall("{*}Group"))
    }
    for kind in ("DataNode", "Label", "Shape", "Group"):
        for element in root.findall(f"{{*}}{kind}"):
            _add_box(elements, element, kind, groups)
    _frame_groups(elements)

    publications = {
        next(
            (value for name, value in xref.attrib.items() if name.endswith("}id")), ""
        ): xref.findtext("{*}ID")
        for xref in root.iterfind(".//{*}PublicationXref")
        if xref.findtext("{*}DB") == "PubMed"
    }
    lines = root.findall("{*}Interaction")
    anchors = [_add_anchors(elements, line) for line in lines]
    # A state, such as a phosphate, stands for the molecule that it sits on.
    owner = {
        state.get("GraphId"): state.get("GraphRef") for state in root.findall("{*}State[@GraphId]")
    }
    for line, own_anchors in zip(lines, anchors, strict=True):
        start, *_, end = line.findall(".//{*}Point")
        cited = (
            publications.get(reference.text or "") for reference in line.findall("{*}BiopaxRef")
        )
        cells = {
            "StartArrow": start.get("ArrowHead", "Line"),
            "EndArrow": end.get("ArrowHead", "Line"),
            ANCHORS: own_anchors,
            "references": list(filter(None, cited)),
        }
        ends = []
        for point in (start, end):
            box = owner.get(point.get("GraphRef"), point.get("GraphRef"))
            ends.append(box if box in elements.nodes else _add_dot(elements, None, _place(point)))
        elements.edges.append((ends[0], ends[1], cells))
    return elements.network(file, root.get("Name"))


def _add_box(
    elements: Elements, element: Element, kind: str, groups: dict[str | None, str]
) -> None:
    own_id = groups[element.get("GroupId")] if kind == "Group" else element.get("GraphId")
    identity = own_id or f"box {len(elements.nodes)}"
    xref = next((xref.attrib for xref in element.findall("{*}Xref")), {})
    elements.nodes[identity] = {
        "name": "" if kind == "Group" else element.get("TextLabel", ""),
        "Type": element.get("Type", "Unknown") if kind == "DataNode" else kind,
        "GraphID": identity,
        GROUP: groups.get(element.get("GroupRef", "")),
        "XrefId": xref.get("ID"),
        "XrefDatasource": xref.get("Database"),
    }
    for graphics in element.findall("{*}Graphics[@CenterX]"):
        x, y, width, height = (
            float(graphics.attrib[key]) for key in ("CenterX", "CenterY", "Width", "Height")
        )
        elements.boxes[identity] = x, y, width, height


def _frame_groups(elements: Elements) -> None:
    """Draw each group around its members, inner groups first."""
    members: dict[object, list[object]] = {}
    for identity, cells in elements.nodes.items():
        members.setdefault(cells[GROUP], []).append(identity)
    waiting = [identity for identity in elements.nodes if identity not in elements.boxes]
    for group in sorted(
        waiting, key=lambda group: any(m in waiting for m in members.get(group, ()))
    ):
        inner = np.array([elements.boxes[m] for m in members.get(group, ()) if m in elements.boxes])
        if len(inner) == 0:
            del elements.nodes[group]
            continue
        low = (inner[:, :2] - inner[:, 2:] / 2).min(axis=0) - _GROUP_MARGIN
        high = (inner[:, :2] + inner[:, 2:] / 2).max(axis=0) + _GROUP_MARGIN
        (x, y), (width, height) = (low + high) / 2, high - low
        elements.boxes[group] = x, y, width, height


def _add_anchors(elements: Elements, line: Element) -> list[str]:
    start, *_, end = map(_place, line.findall(".//{*}Point"))
    return [
        _add_dot(
            elements,
            anchor.get("GraphId"),
            start + float(anchor.get("Position", 0.5)) * (end - start),
        )
        for anchor in line.findall(".//{*}Anchor")
    ]


def _add_dot(elements: Elements, identity: str | None, place: complex) -> str:
    identity = identity or f"point {len(elements.nodes)}"
    elements.nodes[identity] = {"name": "", "Type": "Anchor", "GraphID": identity}
    elements.boxes[identity] = place.real, place.imag, 1.0, 1.0
    return identity


def _place(point: Element) -> complex:
    return complex(float(point.attrib["X"]), float(point.attrib["Y"]))
