"""Hide and show the nodes or edges of a view."""

from cyplugin.bridge.client import Cytoscape


def visible_now(cytoscape: Cytoscape, view_path: str, kind: str) -> dict[int, bool]:
    """Tell, for the SUID of each "node" or "edge", whether it is shown."""
    elements = cytoscape.get(f"{view_path}/{kind}s", visualProperty=f"{kind.upper()}_VISIBLE")
    return {element["SUID"]: element["view"][0]["value"] for element in elements}


def set_visible(cytoscape: Cytoscape, view_path: str, kind: str, visible: dict[int, bool]) -> None:
    """Set bypasses, since those, unlike a mapping, are something that the Filter panel can lift."""
    name = f"{kind.upper()}_VISIBLE"
    changes = [
        {"SUID": suid, "view": [{"visualProperty": name, "value": value}]}
        for suid, value in visible.items()
    ]
    if changes:
        cytoscape.put(f"{view_path}/{kind}s", changes, size=len(changes), bypass="true")
