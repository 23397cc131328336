"""Styles, bypasses and annotations. What Cytoscape would skip in silence is refused."""

import re
from itertools import count

from tests.standin.model import RefusalError, require
from tests.standin.routes import VIEW, route, wrapped

NUMBER = r"-?\d+(\.\d+)?(e[-+]?\d+)?"
PLACE = "(C|[NS][EW]?|[EW])"
VALUES = {
    r"(NODE|EDGE)_(VISIBLE)|EDGE_CURVED|NETWORK_FORCE_HIGH_DETAIL": "true|false",
    r"NODE_(FILL_COLOR|BORDER_PAINT)|EDGE_UNSELECTED_PAINT|\w+_LABEL_COLOR": "#[0-9A-Fa-f]{6}",
    r"NETWORK_BACKGROUND_PAINT|\w+_SELECTED_PAINT": "#[0-9A-Fa-f]{6}",
    r"(NODE|EDGE)(_BORDER|_LABEL)?_TRANSPARENCY|\w+_LABEL_FONT_SIZE": r"\d+",
    r"NODE_(HEIGHT|BORDER_WIDTH|[XYZ]_LOCATION)|(NODE|EDGE)(_LABEL)?_WIDTH": NUMBER,
    r"\w+_LABEL_ROTATION|EDGE_(SOURCE|TARGET)_ARROW_SIZE|EDGE_STACKING_DENSITY": NUMBER,
    "NODE_SHAPE": "(ROUND_)?RECTANGLE|ELLIPSE|DIAMOND|HEXAGON|OCTAGON|PARALLELOGRAM|TRIANGLE|VEE",
    "NODE_BORDER_STROKE|EDGE_LINE_TYPE": "SOLID|DOT|LONG_DASH|EQUAL_DASH|DASH_DOT|PARALLEL_LINES",
    r"EDGE_(SOURCE|TARGET)_ARROW_SHAPE": (
        "NONE|T|ARROW|HALF_TOP|HALF_BOTTOM|(OPEN_|CROSS_|CROSS_OPEN_)?DELTA"
        "|(OPEN_)?(DIAMOND|CIRCLE|SQUARE|HALF_CIRCLE)"
    ),
    "EDGE_STACKING": "AUTO_BEND|PARALLEL",
    "EDGE_BEND": rf"(({NUMBER},){{2}}{NUMBER}(\||$))*",
    "(NODE|EDGE)_LABEL_POSITION": f"{PLACE},{PLACE},[lcr],{NUMBER},{NUMBER}",
    r"\w+_LABEL_FONT_FACE": r"[\w. ]+,plain,12",
    r"(NODE|EDGE)_(LABEL|TOOLTIP)|NODE_CUSTOMGRAPHICS_\d": "(?s:.*)",
}
PLACES = ("NODE_X_LOCATION", "NODE_Y_LOCATION")
DEPENDENCIES = ("nodeSizeLocked", "arrowColorMatchesEdge", "nodeCustomGraphicsSizeSync")


def checked(name, *values):
    pattern = next((VALUES[names] for names in VALUES if re.fullmatch(names, name)), None)
    require(pattern, f"no visual property {name}")
    texts = [str(value).lower() if isinstance(value, bool) else str(value) for value in values]
    require(all(re.fullmatch(pattern, text) for text in texts), f"{name} cannot be {texts}")
    return texts


def by_name(entries):
    return {e["visualProperty"]: checked(e["visualProperty"], e["value"])[0] for e in entries}


def viewed_by(session, reference):
    (network,) = (n for n in session.networks.values() if f"SUID:{n.view}" == reference)
    return network


def is_visible(session, network, kind, suid):
    name = f"{kind.upper()}_VISIBLE"
    value = network.bypasses.get(suid, {}).get(name)
    mapping = session.definitions.get(network.style, {}).get("mappings", {}).get(name)
    if value is None and mapping:
        cell = network.tables[f"default{kind}"].rows[suid].get(mapping["mappingColumn"])
        value = {e["key"]: e["value"] for e in mapping["map"]}.get(str(cell).lower())
    return value != "false"


@route("GET", "styles")
def get_styles(session):
    return session.styles


def by_property(mappings):
    for mapping in mappings:
        pairs, points = mapping.get("map", ()), mapping.get("points", ())
        require(all(type(text) is str for pair in pairs for text in pair.values()), "not strings")
        require([p["value"] for p in points] == sorted(p["value"] for p in points), "point order")
        sides = [point[side] for point in points for side in ("lesser", "equal", "greater")]
        checked(mapping["visualProperty"], *(pair["value"] for pair in pairs), *sides)
    return {mapping["visualProperty"]: mapping for mapping in mappings}


@route("POST", "styles", status=201)
def add_style(session, body):
    mappings = by_property(body["mappings"])
    names = (f"{body['title']}_{k - 1}" if k else body["title"] for k in count())
    name = next(name for name in names if name not in session.styles)
    session.styles.append(name)
    session.definitions[name] = {"defaults": by_name(body["defaults"]), "mappings": mappings}
    return {"title": name}


@route("GET", r"styles/([^/]+)")
def get_style(session, name):
    style = session.definitions[name]
    defaults = [{"visualProperty": k, "value": value} for k, value in style["defaults"].items()]
    return {"title": name, "defaults": defaults, "mappings": list(style["mappings"].values())}


@route("PUT", r"styles/([^/]+)/defaults")
def set_defaults(session, name, body):
    session.definitions[name]["defaults"] |= by_name(body)


@route("PUT", r"styles/([^/]+)/dependencies", status=204)
def set_dependencies(session, name, body):
    switches = {entry["visualPropertyDependency"]: entry["enabled"] for entry in body}
    require(switches.keys() <= set(DEPENDENCIES), "no such dependency")
    session.definitions[name]["dependencies"] = switches


@route("GET", r"styles/([^/]+)/dependencies")
def get_dependencies(session, name):
    switches = session.definitions[name].get("dependencies", {})
    return [{"visualPropertyDependency": k, "enabled": on} for k, on in switches.items()]


@route("DELETE", "styles/(.+)")
def delete_style(session, name):
    require(name in session.styles[1:], f"no style {name}")
    require(all(n.style != name for n in session.networks.values()), "a view would lose its style")
    session.styles.remove(name)


@route("POST", "commands/vizmap/apply")
def apply_style(session, body):
    require(set(body) == {"network", "styles"}, "without a network, it restyles the selected views")
    network = session.viewed(body["network"].removeprefix("SUID:"))
    require(body["styles"] in session.styles, "an unknown name means the first style")
    for name, mapping in session.definitions.get(body["styles"], {}).get("mappings", {}).items():
        kind = network.tables[f"default{name[:4].lower()}"].types.get(mapping["mappingColumn"])
        require(kind in (None, mapping["mappingColumnType"]), f"{name} reads another type")
    network.style = body["styles"]
    return wrapped({"views": [network.view]})


@route("GET", VIEW + "/currentStyle")
def current_style(session, suid, view):
    return {"title": session.viewed(suid, view).style}


@route("GET", VIEW + "/(node|edge)s")
def get_looks(session, suid, view, kind, **query):
    network, name = session.viewed(suid, view), query["visualProperty"]
    served = f"{kind.upper()}_VISIBLE", "EDGE_BEND", *PLACES
    require(name in served, f"{name} is not served")

    def value(row):
        if name in PLACES:
            return network.positions[row][PLACES.index(name)]
        if name == "EDGE_BEND":
            return network.bypasses.get(row, {}).get(name, "")
        return is_visible(session, network, kind, row)

    rows = network.tables[f"default{kind}"].rows
    return [{"SUID": row, "view": [query | {"value": value(row)}]} for row in rows]


@route("PUT", VIEW + "/(node|edge)s")
def set_looks(session, suid, view, kind, body, bypass="false"):
    network = session.viewed(suid, view)
    if session.late_views:
        session.late_views -= 1
        cause = "Could not parse the input JSON for updating view because: HTTP 404 Not Found"
        raise RefusalError(500, "networks:views:errors:5", cause)
    for element in body:
        require(element["SUID"] in network.tables[f"default{kind}"].rows, "unknown SUID")
        values = by_name(element["view"])
        require(all(name.startswith(kind.upper()) for name in values), f"not of a {kind}")
        if bypass == "true":
            network.bypasses.setdefault(element["SUID"], {}).update(values)
        else:
            place = tuple(float(values.pop(axis)) for axis in PLACES)
            require(not values, "the next restyle would undo this")
            network.positions[element["SUID"]] = place


@route("GET", r"apply/fit/(\d+)")
def fit(session, suid):
    network = session.viewed(suid)
    network.fits += 1
    if network.fits > session.skipped_fits:
        network.zoom = 1.0  # as it began, so that a change of zoom is no sign
    return {"message": "Fit content success."}


@route("GET", VIEW + "/network/NETWORK_SCALE_FACTOR")
def zoom(session, suid, view):
    return {"visualProperty": "NETWORK_SCALE_FACTOR", "value": session.viewed(suid, view).zoom}


@route("PUT", VIEW + "/network")
def set_zoom(session, suid, view, body):
    (look,) = body
    require(look["visualProperty"] == "NETWORK_SCALE_FACTOR", "only the zoom is served")
    session.viewed(suid, view).zoom = look["value"]


@route("POST", "commands/annotation/list")
def list_notes(session, body):
    return wrapped(viewed_by(session, body["view"]).notes)


@route("POST", "commands/annotation/add text")
def add_text(session, body):
    note = {"type": "Text", "name": "Text", "text": body["text"], "uuid": str(next(session.suids))}
    viewed_by(session, body["view"]).notes.append(note)
    return wrapped(note)


@route("POST", "commands/annotation/update (text|group)")
def update_note(session, kind, body):
    require(set(body) <= {"uuidOrName", "text", "newName", "x", "y"}, "unknown arguments")
    notes = [note for network in session.networks.values() for note in network.notes]
    found = [note for note in notes if note.get("uuid") == body["uuidOrName"]]
    require(len(found) == 1, "the UUID must name one annotation in the whole session")
    (note,) = found
    require((kind == "group") == ("memberUUIDs" in note), "not an annotation of that kind")
    if "text" in body:
        note.update(text=body["text"], name=body.get("newName", body["text"]))
    moving = [
        note,
        *(its for its in notes if its["uuid"] in note.get("memberUUIDs", "").split(",")),
    ]
    for axis in set("xy") & set(body):
        shift = body[axis] - float(note[axis])
        for its in moving:
            its[axis] = str(float(its[axis]) + shift)
    return wrapped(note)
