"""CX2, the exchange format of Cytoscape and NDEx."""

import json
from typing import Any

import numpy as np
import pandas as pd
from ndex2.cx2 import CX2Network
from ndex2.exceptions import NDExError

from cyplugin.errors import InputError
from cyplugin.network import Document, Drawing, Network
from cyplugin.readers.files import File


def read_cx2(file: File) -> Network:
    """Read a CX2 file, with its columns and its drawing."""
    try:
        document = json.loads(file.text())
        if "CXVersion" not in document[0]:
            raise InputError(f"{file.name} is not CX2. Export it from Cytoscape as CX2.")
        cx = parse(document)
        node_rows = {node: row for row, node in enumerate(cx.get_nodes())}
        ends = [(node_rows[edge["s"]], node_rows[edge["t"]]) for edge in cx.get_edges().values()]
    except InputError:
        raise
    except (NDExError, ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{file.name} is damaged or cut short, or is not a CX2 file.") from None
    source, target = np.array(ends, dtype=np.intp).reshape(-1, 2).T
    nodes = _table(cx, "nodes", cx.get_nodes())
    drawing = Drawing(document, node_rows, {edge: row for row, edge in enumerate(cx.get_edges())})
    drawn = all(None not in (node["x"], node["y"]) for node in cx.get_nodes().values())
    return Network(
        name=cx.get_name() or file.stem,
        nodes=nodes if "name" in nodes else nodes.assign(name=""),
        edges=_table(cx, "edges", cx.get_edges()),
        source=source,
        target=target,
        origin=file.origin,
        load_drawing=(lambda: drawing) if drawn else None,
    )


def parse(document: Document) -> CX2Network:
    """Load a document, which resolves its aliases."""
    cx = CX2Network()
    cx.create_from_raw_cx2(document)
    return cx


def _table(cx: CX2Network, aspect: str, elements: dict[int, dict[str, Any]]) -> pd.DataFrame:
    # ndex2 fills in a column's default only if it is not false, 0 or empty.
    declared = cx.get_attribute_declarations().get(aspect, {})
    defaults = {name: details["v"] for name, details in declared.items() if "v" in details}
    rows = [defaults | element["v"] for element in elements.values()]
    return pd.DataFrame(rows, index=range(len(rows)))
