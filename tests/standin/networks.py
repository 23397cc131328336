"""Making networks, in collections, and adding to them."""

from itertools import count

from tests.standin import cx2
from tests.standin.model import Network, require
from tests.standin.routes import NETWORK, route


@route("POST", "networks")
def create(session, body, format=None, collection=None, title=None):
    session.current = None
    if format is None:
        network = _joining(session, body, collection)
    else:
        require(format == "cx2", "only CX2 and Cytoscape.js JSON are imported")
        network = cx2.load(body, session.suids)
        network.collection = next(session.suids), collection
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


def _joining(session, body, name):
    found = [n.collection for n in session.networks.values() if n.collection[1] == name]
    require(found, "it could join the current network's collection, and rename that")
    require(body["elements"] == {"nodes": [], "edges": []}, "their columns would be shared")
    network = Network(next(session.suids), collection=found[0])
    network.tables["defaultnetwork"].add_column("__Annotations", "List:String")
    network.tables["defaultnetwork"].add_row(network.suid, body["data"])
    return network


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


@route("DELETE", NETWORK + "/nodes")
def empty(session, suid):
    network = session.network(suid)
    tables = (network.tables[f"default{kind}"].rows for kind in ("node", "edge"))
    for held in (*tables, network.ends, network.positions, network.bypasses):
        held.clear()


@route("GET", "collections")
def collection_of(session, subsuid):
    return [session.network(subsuid).collection[0]]


@route("GET", r"collections/(\d+)/tables/default")
def collection_table(session, suid):
    name = dict(network.collection for network in session.networks.values())[int(suid)]
    return {"rows": [{"name": name, "SUID": int(suid), "selected": False}]}
