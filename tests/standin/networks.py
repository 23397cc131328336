"""Making networks, in collections, and adding to them."""

from itertools import count

from tests.standin import cx2
from tests.standin.model import require
from tests.standin.routes import NETWORK, route, wrapped


@route("POST", "networks")
def create(session, body, format=None, collection=None, title=None):
    session.current = None
    require(format == "cx2", "only CX2 is imported")
    network = cx2.load(body, session.suids)
    network.collection = {"SUID": next(session.suids), "name": collection}
    require(collection, "the collection would have no name")
    if session.draws:
        network.view = next(session.suids)
        notes = network.row.get("__Annotations", ())
        network.notes = [dict(part.split("=", 1) for part in note.split("|")) for note in notes]
        if network.looks:
            base = f"{network.row['name']}-Style"
            names = (f"{base}-{k}" if k else base for k in count())
            network.style = next(name for name in names if name not in session.styles)
            session.styles.append(network.style)
    network.row["name"] = title or network.row["name"]
    session.networks[network.suid], session.current = network, network.suid
    return {"networkSUID": network.suid}


@route("POST", NETWORK + "/nodes", status=201)
def add_nodes(session, suid, body):
    network, made = session.network(suid), [{"name": n, "SUID": next(session.suids)} for n in body]
    for node in made:
        network.tables["defaultnode"].add_row(node["SUID"], node)
        network.positions[node["SUID"]] = 0.0, 0.0
    return made


@route("POST", NETWORK + "/edges", status=201)
def add_edges(session, suid, body):
    network, made = session.network(suid), []
    for edge in body:
        new, kind = next(session.suids), edge.get("interaction", "-")
        network.ends[new] = ends = edge["source"], edge["target"]
        source, target = (network.tables["defaultnode"].rows[end].get("name") for end in ends)
        cells = {"name": f"{source} ({kind}) {target}", "interaction": kind}
        network.tables["defaultedge"].add_row(new, cells)
        made.append({"SUID": new, "source": ends[0], "target": ends[1]})
    return made


@route("GET", "collections")
def collection_of(session, subsuid):
    return [session.network(subsuid).collection["SUID"]]


def _members(session, suid):
    return [n for n in session.networks.values() if n.collection.get("SUID") == int(suid)]


@route("GET", r"collections/(\d+)/subnetworks")
def subnetworks(session, suid):
    return [network.suid for network in _members(session, suid)]


@route("GET", r"collections/(\d+)/tables/default")
def collection_table(session, suid):
    network = _members(session, suid)[0]
    return {"title": network.collection_title, "rows": [network.collection]}


@route("PUT", r"collections/(\d+)/tables/default")
def set_collection_table(session, suid, body):
    (row,) = body["data"]
    require(row["SUID"] == int(suid), "rows are addressed by SUID")
    network = _members(session, suid)[0]
    for column, cell in row.items():
        if column not in network.collection:  # as Cytoscape's NetworkNameSetListener does
            network.collection_title = f"{cell} root default  network"
    network.collection.update(row)


@route("POST", "commands/network/delete")
def delete_elements(session, body):
    require(set(body) == {"network", "nodeList", "edgeList"}, "no list means the selection")
    suid = body["network"].removeprefix("SUID:")
    for kind in ("edge", "node"):
        for element in body[f"{kind}List"].split(","):
            session.delete_element(suid, kind, element.removeprefix("SUID:"))
    return wrapped({})
