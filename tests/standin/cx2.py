"""CX2 into and out of the stand-in."""

from tests.standin.model import Network, RefusalError, fits, require

TABLES = {"networkAttributes": "defaultnetwork", "nodes": "defaultnode", "edges": "defaultedge"}
LOOKS = ("visualProperties", "visualEditorProperties", "nodeBypasses", "edgeBypasses")


def load(document, suids):
    aspects = {name: content for aspect in document for name, content in aspect.items()}
    require(list(aspects)[:2] == ["CXVersion", "hasFragments"], "no CX2 header")
    require(list(aspects)[-1] == "status", "no closing status")
    require(list(aspects).index("attributeDeclarations") < list(aspects).index("nodes"), "order")
    for entry in aspects["metaData"]:
        count = len(aspects[entry["name"]])
        require(entry.get("elementCount", count) == count, f"wrong count of {entry['name']}")

    network, suid_of = Network(next(suids)), {}
    for aspect, name in TABLES.items():
        table, declared = network.tables[name], aspects["attributeDeclarations"][0].get(aspect, {})
        aliases = {details["a"]: column for column, details in declared.items() if "a" in details}
        for column, details in declared.items():
            if column not in table.fixed:
                table.add_column(column, ":".join(map(str.capitalize, details["d"].split("_of_"))))
        for element in aspects.get(aspect, []):
            whole = aspect == "networkAttributes"
            cells = element if whole else element.get("v", {})
            cells = {aliases.get(column, column): cell for column, cell in cells.items()}
            for column, cell in cells.items():
                if column not in declared or not (cell is None or fits(table.types[column], cell)):
                    raise RefusalError(412, "networks:errors:7", f"bad attribute {column}")
            suid = network.suid if whole else next(suids)
            table.add_row(suid, cells)
            if not whole:
                network.cx_ids[suid], suid_of[aspect, element["id"]] = element["id"], suid
            if aspect == "nodes":
                network.positions[suid] = float(element.get("x", 0)), float(element.get("y", 0))
            if aspect == "edges":
                network.ends[suid] = suid_of["nodes", element["s"]], suid_of["nodes", element["t"]]

    require(len({"x" in node for node in aspects["nodes"]}) <= 1, "only some nodes are placed")
    for kind in ("node", "edge"):
        for bypass in aspects.get(f"{kind}Bypasses", []):
            if bypass["v"].get(f"{kind.upper()}_VISIBILITY") == "none":
                hidden = {f"{kind.upper()}_VISIBLE": "false"}
                network.bypasses[suid_of[f"{kind}s", bypass["id"]]] = hidden
    for style in aspects.get("visualProperties", []):
        _check_mappings(style, network)
    network.looks = [{name: aspects[name]} for name in LOOKS if name in aspects]
    return network


def _check_mappings(style, network):
    for kind in ("node", "edge"):
        for mapping in style.get(f"{kind}Mapping", {}).values():
            definition = mapping["definition"]
            column_type = network.tables[f"default{kind}"].types.get(definition["attribute"], "")
            require(column_type, f"a mapping reads no column: {definition['attribute']}")
            require(
                definition.get("type", column_type.lower()) == column_type.lower(), "mapping type"
            )
            if mapping["type"] == "CONTINUOUS":
                segments = definition["map"]
                require("min" not in segments[0] and "max" not in segments[-1], "no open ends")
                require(all({"includeMin", "includeMax"} <= set(s) for s in segments), "flags")


def export(network, style):
    """Write a view as CX2. If it was imported, it has the ids of that file, not its SUIDs."""
    skipped = ("SUID", "selected", "shared name", "shared interaction")
    declared, content = {}, {}
    ids = {suid: suid for table in network.tables.values() for suid in table.rows} | network.cx_ids
    for aspect, name in TABLES.items():
        table = network.tables[name]
        left_out = (*skipped, "name") if aspect == "edges" else skipped
        declared[aspect] = {
            column: {"d": kind.lower().replace(":", "_of_")}
            for column, kind in table.types.items()
            if column not in left_out
        }
        content[aspect] = []
        for row in table.shuffled():
            suid, cells = row["SUID"], {k: v for k, v in row.items() if k not in left_out}
            element = {"id": ids.get(suid), "v": cells}
            element |= dict(zip("xy", network.positions.get(suid, ()), strict=False))
            element |= dict(zip("st", map(ids.get, network.ends.get(suid, ())), strict=False))
            content[aspect].append(cells if aspect == "networkAttributes" else element)
    return [
        {"CXVersion": "2.0", "hasFragments": False},
        {"metaData": [{"name": name} for name in TABLES]},
        {"attributeDeclarations": [declared]},
        *({name: elements} for name, elements in content.items()),
        *(_looks(network, style) if style else network.looks),
        {"status": [{"success": True}]},
    ]


def _looks(network, style):
    """Export what was set by request. Only names that tell filters from restyling are CX2's."""
    names = {
        "NODE_VISIBLE": "NODE_VISIBILITY",
        "EDGE_VISIBLE": "EDGE_VISIBILITY",
        "EDGE_BEND": "EDGE_CONTROL_POINTS",
    }
    properties = {"default": {"network": {}}}
    for kind in ("node", "edge"):
        defaults, mappings = (
            {name: its for name, its in style[part].items() if name.startswith(kind.upper())}
            for part in ("defaults", "mappings")
        )
        properties["default"][kind] = defaults
        properties[f"{kind}Mapping"] = {name: {"definition": its} for name, its in mappings.items()}
        bypasses = [
            {
                "id": network.cx_ids.get(suid, suid),
                "v": {names.get(name, name): value for name, value in own.items()},
            }
            for suid, own in network.bypasses.items()
            if suid in network.tables[f"default{kind}"].rows and own
        ]
        yield {f"{kind}Bypasses": bypasses}
    yield {"visualProperties": [properties]}
    yield {"visualEditorProperties": [{"properties": style.get("dependencies", {})}]}
