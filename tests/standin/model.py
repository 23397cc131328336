"""Tables and networks, as the stand-in holds them."""

import re
from dataclasses import dataclass, field


class RefusalError(Exception):
    """An error that Cytoscape gives too."""

    def __init__(self, status, kind, message):
        super().__init__(message)
        self.status, self.kind = status, kind


class MisuseError(Exception):
    """Something that Cytoscape would let pass, wrongly or in silence."""


def require(condition, message):
    if not condition:
        raise MisuseError(message)


def fits(kind, value):
    if kind.startswith("List:"):
        return isinstance(value, list) and all(fits(kind[5:], item) for item in value)
    if kind == "Integer":
        return type(value) is int and abs(value) < 2**31
    allowed = {"Double": (int, float), "Long": (int,), "Boolean": (bool,), "String": (str,)}
    return type(value) in allowed[kind]


class Table:
    def __init__(self, *fixed):
        self.types = {"SUID": "Long"} | dict.fromkeys(["shared name", *fixed], "String")
        self.types["selected"] = "Boolean"
        self.fixed = set(self.types)
        self.rows = {}

    def find(self, name):
        return next((known for known in self.types if known.lower() == name.lower()), None)

    def add_column(self, name, kind):
        known = kind.removeprefix("List:") in ("Double", "Integer", "Long", "Boolean", "String")
        if self.find(name) or not known:
            raise RefusalError(500, "error-handling:errors:0", f"cannot make column {name}")
        self.types[name] = kind

    def add_row(self, suid, cells):
        self.rows[suid] = {"SUID": suid, "selected": False}
        self.set(suid, cells)
        for name in ("name", "interaction"):
            if name in self.rows[suid] and f"shared {name}" in self.types:
                self.rows[suid][f"shared {name}"] = self.rows[suid][name]

    def set(self, suid, cells):
        require(suid in self.rows, f"no row {suid}")
        for name, value in cells.items():
            column = self.find(name)
            require(column, f"no column {name}")
            if value is None:
                self.rows[suid].pop(column, None)
            else:
                require(fits(self.types[column], value), f"{value!r} does not fit {name}")
                self.rows[suid][column] = float(value) if self.types[column] == "Double" else value

    def columns(self):
        return [
            {"name": name, "type": kind.split(":")[0], "immutable": name in self.fixed}
            | {"primaryKey": name == "SUID"}
            | ({"listType": kind[5:]} if kind.startswith("List:") else {})
            for name, kind in self.types.items()
        ]

    def shuffled(self):
        """The rows in an order that, like Cytoscape's, means nothing."""
        return sorted(self.rows.values(), key=lambda row: row["SUID"] * 7919 % 101)


def mangled(row):
    """A row with its keys as Cytoscape's JSON writer spells them."""
    result = {}
    for name, value in row.items():
        head, tail = re.fullmatch(r"([^A-Za-z_]*)(.*)", name, re.DOTALL).groups()
        key = "_" * bool(head) + "_".join(re.split(r"[^A-Za-z0-9_]+", tail))
        result[key + "_original" * (name in ("id", "source", "target"))] = value
    return result


@dataclass
class Network:
    suid: int
    tables: dict = field(
        default_factory=lambda: {
            "defaultnetwork": Table("name"),
            "defaultnode": Table("name"),
            "defaultedge": Table("shared interaction", "name", "interaction"),
        }
    )
    ends: dict = field(default_factory=dict)
    collection: dict = field(default_factory=dict)
    """The row of its collection."""
    collection_title: str = ""
    """That of its collection's table."""
    view: int | None = None
    style: str = "default"
    positions: dict = field(default_factory=dict)
    bypasses: dict = field(default_factory=dict)
    fits: int = 0
    zoom: float = 1.0
    notes: list = field(default_factory=list)
    cx_ids: dict = field(default_factory=dict)
    looks: list = field(default_factory=list)
    groups: dict = field(default_factory=dict)

    @property
    def row(self):
        return self.tables["defaultnetwork"].rows[self.suid]

    def cyjs(self, with_positions):
        def element(row):
            suid = row["SUID"]
            ends = dict(zip(("source", "target"), map(str, self.ends.get(suid, ())), strict=False))
            data = {"data": {"id": str(suid)} | ends | mangled(row)}
            if with_positions:
                data["selected"] = row["selected"]
                if suid in self.positions:
                    data["position"] = dict(zip("xy", self.positions[suid], strict=True))
            return data

        return {
            "format_version": "1.0",
            "generated_by": "cytoscape-3.10.3",
            "target_cytoscapejs_version": "~2.1",
            "data": mangled(self.row),
            "elements": {
                f"{kind}s": [element(row) for row in self.tables[f"default{kind}"].shuffled()]
                for kind in ("node", "edge")
            },
        }
