"""The stand-in's endpoints."""

import json
import re
from itertools import count

from tests.standin import cx2, looks, networks  # noqa: F401 (they register their endpoints)
from tests.standin.model import MisuseError, RefusalError, require
from tests.standin.routes import NETWORK, ROUTES, TABLE, VIEW, route, wrapped


class Session:
    def __init__(self):
        self.version, self.started, self.draws = "3.10.3", True, True
        self.networks, self.styles, self.filters = {}, ["default"], {}
        self.current, self.definitions = None, {}
        self.skipped_fits = self.late_views = 0
        self.add_ons, self.add_on_calls = (), []
        self.suids = count(1000, 3)

    def answer(self, method, path, query, body):
        for known, pattern, status, function in ROUTES:
            if method == known and (match := pattern.fullmatch(path)):
                bodies = [body] if method in ("POST", "PUT") else []
                return status, function(self, *match.groups(), *bodies, **query)
        raise MisuseError(f"no endpoint {method} {path}")

    def network(self, suid, kind="networks"):
        if int(suid) not in self.networks:
            raise RefusalError(404, f"{kind}:errors:1", f"no network {suid}")
        return self.networks[int(suid)]

    def table(self, suid, name):
        return self.network(suid, "networks:tables").tables[name]

    def viewed(self, suid, view="first"):
        network = self.network(suid, "networks:views")
        if network.view is None:
            raise RefusalError(404, "networks:views:errors:6", "no views")
        require(view in ("first", str(network.view)), f"no view {view}")
        return network

    @route("GET", "")
    def status(self):
        return {"allAppsStarted": self.started, "apiVersion": "v1"}

    @route("GET", "version")
    def get_version(self):
        return {"apiVersion": "v1", "cytoscapeVersion": self.version}

    @route("GET", "networks")
    def find_networks(self, column=None, query=None):
        found = self.networks.values()
        return [n.suid for n in found if column is None or str(n.row.get(column)) == query]

    @route("GET", r"networks\.names")
    def names(self):
        return [{"name": n.row.get("name"), "SUID": n.suid} for n in self.networks.values()]

    @route("GET", "networks/currentNetwork")
    def get_current(self):
        if self.current is None:
            raise RefusalError(404, "networks:errors:1", "No current network available")
        return wrapped({"networkSUID": self.current})

    @route("PUT", "networks/currentNetwork")
    def set_current(self, body):
        self.current = self.network(body["networkSUID"]).suid
        return wrapped({})

    @route("GET", NETWORK)
    def get_network(self, suid):
        return self.network(suid).cyjs(with_positions=False)

    @route("GET", NETWORK + "/(node|edge)s/count")
    def count_of(self, suid, kind):
        return {"count": len(self.table(suid, f"default{kind}").rows)}

    @route("GET", NETWORK + "/groups")
    def groups(self, suid):
        found = self.network(suid).groups.items()
        return [{"SUID": group, "collapsed": False, "nodes": nodes} for group, nodes in found]

    @route("POST", "commands/group/create")
    def create_group(self, body):
        require(set(body) == {"network", "groupName", "nodeList"}, "unknown or missing arguments")
        nodes = [int(node.removeprefix("SUID:")) for node in body["nodeList"].split(",")]
        network, group = self.network(body["network"].removeprefix("SUID:")), next(self.suids)
        network.groups[group] = nodes
        return wrapped({"group": group})

    @route("DELETE", NETWORK)
    def delete_network(self, suid):
        del self.networks[self.network(suid).suid]
        self.current = None if self.current == int(suid) else self.current

    @route("DELETE", NETWORK + r"/(node|edge)s/(\d+)")
    def delete_element(self, suid, kind, element):
        network = self.network(suid)
        network.tables["defaultnode"].rows.pop(int(element), None)
        network.positions.pop(int(element), None)
        for edge, ends in list(network.ends.items()):
            if int(element) in (ends if kind == "node" else [edge]):
                del network.ends[edge], network.tables["defaultedge"].rows[edge]

    @route("GET", NETWORK + "/(node|edge)s/selected")
    def get_selected(self, suid, kind):
        return [
            row["SUID"] for row in self.table(suid, f"default{kind}").shuffled() if row["selected"]
        ]

    @route("PUT", NETWORK + "/(node|edge)s/selected")
    def set_selected(self, suid, kind, body):
        for row in self.table(suid, f"default{kind}").rows.values():
            row["selected"] = row["SUID"] in body
        return body

    @route("GET", TABLE + "/rows")
    def rows(self, suid, name):
        return self.table(suid, name).shuffled()

    @route("GET", TABLE + "/columns")
    def columns(self, suid, name):
        return self.table(suid, name).columns()

    @route("GET", TABLE + "/columns/(.+)")
    def column(self, suid, name, column):
        table = self.table(suid, name)
        if not (column := table.find(column)):
            raise RefusalError(500, "error-handling:errors:0", "no such column")
        values = [row.get(column) for row in table.shuffled()]
        is_list = table.types[column].startswith("List")
        return {"name": column, "values": [v for v in values if v is not None or not is_list]}

    @route("POST", TABLE + "/columns", status=201)
    def add_columns(self, suid, name, body):
        for column in body if isinstance(body, list) else [body]:
            require(column.get("local") or "cyflux::" not in column["name"], "a shared column")
            kind = "List:" * column.get("list", False) + column["type"]
            self.table(suid, name).add_column(column["name"], kind)

    @route("PUT", TABLE)
    def update(self, suid, name, body):
        require(body["key"] == body["dataKey"] == "SUID", "rows are addressed by SUID")
        for row in body["data"]:
            self.table(suid, name).set(row["SUID"], row)

    @route("GET", NETWORK + "/views")
    def views(self, suid):
        return [self.viewed(suid).view]

    @route("DELETE", NETWORK + "/views")
    def delete_views(self, suid):
        self.network(suid).view = None

    @route("GET", VIEW)
    def get_view(self, suid, view):
        return self.viewed(suid, view).cyjs(with_positions=True)

    @route("GET", VIEW + r"\.cx")
    def export(self, suid, view, version):
        require(version == "2", "only CX2 is exported")
        network = self.viewed(suid, view)
        return cx2.export(network, self.definitions.get(network.style))

    @route("GET", NETWORK + "/(node|edge)s")
    def list_suids(self, suid, kind):
        return list(self.table(suid, f"default{kind}").rows)

    @route("POST", "commands/(serviceapps/install|cybrowser/show)")
    def add_on(self, command, body):
        require(command.split("/")[0] in self.add_ons, "no such namespace")
        self.add_on_calls.append((command, body))
        return wrapped({})

    @route("GET", r"commands/(\w+)")
    def list_commands(self, namespace):
        if not self.started or namespace not in ("filter", *self.add_ons):
            raise RefusalError(404, "", "no such namespace")
        return f"Available commands for '{namespace}':"

    @route("POST", "commands/filter/create")
    def create_filter(self, body):
        require(set(body) == {"name", "apply", "json"}, "unknown or missing arguments")
        require(body["apply"] is False, "applying a filter replaces the selection")
        require(body["json"].isascii() and re.fullmatch(r"[\w ]+", body["name"], re.ASCII), "text")
        self.filters[body["name"]] = self._checked(json.loads(body["json"]))
        return wrapped({})

    def _checked(self, tree):
        tree["id"] = "org.cytoscape." + tree["id"].removeprefix("org.cytoscape.")
        if tree["id"] == "org.cytoscape.CompositeFilter":
            require(tree["parameters"]["type"] in ("ALL", "ANY"), "unknown combination")
            return tree | {"transformers": [self._checked(part) for part in tree["transformers"]]}
        parameters = tree["parameters"]
        kind = self.table(self.current, "defaultedge").types.get(parameters["columnName"])
        wanted = {"BETWEEN": "Double", "IS": "Boolean", "DOES_NOT_CONTAIN": "String"}[
            parameters["predicate"]
        ]
        require(kind == wanted, f"the current network has no {wanted} {parameters['columnName']}")
        return tree

    @route("POST", "commands/filter/list")
    def list_filters(self, body):
        return wrapped(["Default filter", *self.filters])

    @route("POST", "commands/filter/get")
    def get_filter(self, body):
        name = body["name"]
        found = (
            [{"name": name, "transformers": [self.filters[name]]}] if name in self.filters else {}
        )
        return wrapped(found)
