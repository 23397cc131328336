"""GPML 2013a and 2021, the formats of WikiPathways, as boxes and lines with their drawing."""

from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any
from xml.etree.ElementTree import Element

from cyplugin.inputs.drawings.gpml import Attributes, Item, Pathway, items_of, place_of
from cyplugin.inputs.files import File
from cyplugin.inputs.networks.elements import Elements
from cyplugin.inputs.pathways.diagram import ANCHORS, GROUP, OWNER, POSITION
from cyplugin.model.network import Network


def read_gpml(file: File, root: Element) -> Network:
    """Read a pathway. Graphical lines, and shapes that no interaction ends on, are only drawn."""
    items = items_of(root)
    pathway, elements = Pathway(items), Elements()
    lines = [item for item in items if item.kind == "Interaction"]
    ends = {point.get("graphref") for line in lines for point in line.points}
    for item in items:
        if item.identity in pathway.boxes and (item.kind != "Shape" or item.identity in ends):
            elements.nodes[item.identity] = _cells(item)
    for line in lines:
        _add_line(elements, pathway, line)
    drawing = pathway.drawing(list(map(str, elements.nodes)), [line.identity for line in lines])
    network = elements.network(file, root.get("Name") or root.get("title"))
    return replace(network, load_drawing=partial(copy, drawing))


def _cells(item: Item) -> dict[str, Any]:
    kind = item.get("type", "Unknown") if item.kind == "DataNode" else item.kind
    return {
        "name": "" if item.kind == "Group" else item.get("textlabel"),
        "Type": "Label" if "aliasref" in item.attributes else kind,
        "GraphID": item.identity,
        GROUP: item.group,
        "XrefId": item.attributes.get("id"),
        "XrefDatasource": item.attributes.get("database"),
    } | ({OWNER: item.get("graphref"), POSITION: item.get("position")} if kind == "State" else {})


def _add_line(elements: Elements, pathway: Pathway, line: Item) -> None:
    def node(identity: str) -> str:
        elements.nodes.setdefault(identity, {"name": "", "Type": "Anchor", "GraphID": identity})
        return identity

    def node_at(point: Attributes) -> str:
        identity = point.get("graphref", "")
        if item := pathway.items.get(identity):
            # A state, such as a phosphate, stands for its molecule, and an alias for its group.
            identity = item.get("graphref") or item.get("aliasref") or identity
        return node(identity if identity in pathway.boxes else pathway.add_dot(place_of(point)))

    start, *_, end = line.points
    cells = {
        "StartArrow": start["arrowhead"],
        "EndArrow": end["arrowhead"],
        ANCHORS: [node(anchor["graphid"]) for anchor in line.anchors],
        "references": line.pubmed_ids,
    }
    elements.edges.append((node_at(start), node_at(end), cells))
