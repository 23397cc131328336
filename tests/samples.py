"""Inputs and helpers that many tests use."""

from pathlib import Path

import numpy as np
import pandas as pd

from cyplugin import example

PATHWAY, VALUES = example.PATHWAY, example.VALUES


def write(name, text, encoding="utf-8"):
    path = Path(name)
    path.write_bytes(text.encode(encoding) if isinstance(text, str) else text)
    return path


def aspects(document):
    return {name: content for aspect in document for name, content in aspect.items()}


def dense_case():
    """A network whose reduction hides most of its edges, and an invented time course."""
    rng = np.random.default_rng(3)
    ends = np.vstack([rng.integers(70, size=(330, 2)), rng.integers(20, size=(70, 2))])
    network = pd.DataFrame(np.char.add("G", ends.astype(str)), columns=["source", "target"])
    network["interaction"] = rng.choice(["activates", "inhibits"], len(ends))
    values = pd.DataFrame(rng.normal(size=(20, 3)).round(2), columns=["1h", "2h", "4h"])
    return network, values.set_axis([f"G{k}" for k in range(20)]).rename_axis("gene")


def arrows(network):
    """Write each edge: -> activates, -| inhibits, > is directed and unsigned, - is undirected."""
    read, names = network.interactions, network.names
    heads = np.where(read.directed, np.array([">", "->", "-|"])[read.sign.astype(int)], "-")
    return list(
        map(" ".join, zip(names[network.source], heads, names[network.target], strict=True))
    )


def write_case(name, network, values):
    """Write a network under a name, and its values, indexed by gene, as t.csv."""
    return write(f"{name}.csv", network.to_csv(index=False)), write("t.csv", values.to_csv())
