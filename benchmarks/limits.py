"""Generated inputs just under and just over each limit, under caps on memory and CPU time.

Run it as `python -m benchmarks.limits [TRIAL...]`, on Linux. It needs 2 GB of disk, and anndata
for the trial `cells`.
"""

import gzip
import os
import re
import shutil
import sys
import tempfile
import zipfile
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import numpy as np
import pandas as pd

import cyplugin
from benchmarks.common import DATA, SIGNOR, STRING, generated, heading, measured, own_cache, row
from benchmarks.invented import single_cells, write_experiment, write_gpml, write_kgml
from benchmarks.species import all_sites, proteome
from cyplugin import example
from cyplugin.base import limits

CAPS = f"--as={12 * 10**9}", "--cpu=600"
_FROM_ANNDATA = """
import sys, anndata, cyplugin
try:
    cyplugin.flux(sys.argv[1], anndata.read_h5ad(sys.argv[2], "r"), group="arm", unit="donor")
except cyplugin.CyFluxError as error:
    sys.exit(str(error))
"""


def _run(*arguments, python=("-m", "cyplugin")):
    """Return the cost of a command, and whether it ended with a result or with one line."""
    code, cost, message = measured("prlimit", *CAPS, sys.executable, *python, *arguments)
    is_refused = code == 1 and "limit" in message and "Traceback" not in message
    outcome = "done" if code == 0 else "refused" if is_refused else f"FAILED ({code})"
    print(message[-400:].strip(), file=sys.stderr)
    return f"{outcome}, {cost.cpu:.0f} s, {cost.gigabytes:.1f} GB"


def _values(names):
    values = pd.DataFrame(
        {"gene": names, "log2FC": np.random.default_rng(0).normal(size=len(names))}
    )
    values.to_csv("values.csv", index=False)
    return "--data", "values.csv"


def _pad(path, size):
    with Path(path).open("ab") as file:
        file.write(b"\n" * (size - file.tell()))


def sample_sheet():
    """Describe as many samples as a table can have, in 100 columns."""
    rng, samples = np.random.default_rng(0), [f"s{k}" for k in range(limits.MAX_SHEET_ROWS + 1)]
    genes, held = cyplugin.read_network(example.PATHWAY).names, samples[: limits.MAX_COLUMNS - 1]
    pd.DataFrame(rng.normal(size=(len(genes), len(held))), genes, held).to_csv("table.csv")
    facts = rng.integers(9, size=(len(samples), limits.MAX_SHEET_CELLS // len(samples) - 1))
    sheet = pd.DataFrame(facts, pd.Index(samples, name="sample")).add_prefix("fact")
    sheet["group"] = np.resize(["control", "drug"], len(samples))
    for rows in (sheet[:-1], sheet):
        rows.to_csv("sheet.csv")
        yield _run("flux", example.PATHWAY, "--data", "table.csv", "--samples", "sheet.csv")


def site_table():
    """Explain a million sites in 50 samples."""
    table, sheet = write_experiment(Path(), 1_000_000, 50, groups=2, digits=10)
    yield _run("explain", SIGNOR, "--data", table, "--samples", sheet)
    _pad(table, limits.MAX_FILE_BYTES + 1)
    yield _run("explain", SIGNOR, "--data", table, "--samples", sheet)


def site_rows():
    """Explain as many sites as a table can have rows, in one condition."""
    network, rows = cyplugin.read_network(SIGNOR), np.arange(limits.MAX_ROWS + 1)
    genes = network.names[network.molecules.kind == "protein"]
    position, gene = np.divmod(rows, len(genes))
    table = pd.DataFrame({"Gene": genes[gene], "Site": "S" + pd.Series(position + 1).astype(str)})
    table["log2FC"] = np.random.default_rng(0).normal(0, 0.3, len(rows)).round(3)
    for sites in (table[:-1], table):
        sites.to_csv("sites.csv", index=False)
        yield _run("explain", SIGNOR, "--data", "sites.csv")


def placed_sites():
    """Place as many mouse sites as can be, on a network that has each of their proteins."""
    human, rng = proteome(DATA, "human"), np.random.default_rng(0)
    mouse = {g: own for g, own in proteome(DATA, "mouse").items() if g.upper() in human}
    genes = [gene.upper() for gene in mouse]
    edges = pd.DataFrame({"source": rng.choice(genes[:300], len(genes)), "target": genes})
    edges.to_csv("edges.csv", index=False)
    cyplugin.get("sequences")
    table = all_sites(mouse).sample(int(1.02 * limits.MAX_PLACED_SITES), random_state=0)
    table["log2FC"] = rng.normal(0, 0.3, len(table)).round(3)
    cyplugin.flux("edges.csv", table[:1_000])  # the first run indexes the proteins
    for sites in (table[: int(0.98 * limits.MAX_PLACED_SITES)], table):
        sites.to_csv("sites.csv", index=False)
        yield _run("explain", "edges.csv", "--data", "sites.csv")


def assays():
    """Explain as many tables of 30,000 sites in 12 samples as one run can have."""
    tables = []
    for k in range(limits.MAX_ASSAYS + 1):
        table, sheet = write_experiment(Path(), 30_000, 12, groups=2, digits=8, seed=k)
        tables.append(f"--data={table.rename(f'{k}.tsv')}")
    for given in (tables[:-1], tables):
        yield _run("explain", SIGNOR, *given, "--samples", sheet)


def conditions():
    """Walk on STRING in as many conditions as a run can have, and then in 200."""
    genes = pd.Index(cyplugin.read_network(STRING).names, name="gene")
    for count in (limits.MAX_CONDITIONS, 200):
        changes = np.random.default_rng(0).normal(size=(len(genes), count)).round(3)
        pd.DataFrame(changes, genes).add_prefix("log2FC_drug").to_csv("changes.csv")
        yield _run("flux", STRING, "--data", "changes.csv")


def cells():
    """Pool a million cells of 100 reads each, from an AnnData that is backed by its file."""
    data = single_cells(limits.MAX_SINGLE_CELLS + 1, cyplugin.read_network(STRING).names, 100)
    for given in (data[:-1], data):
        given.write_h5ad("cells.h5ad")
        yield _run(STRING, "cells.h5ad", python=("-c", _FROM_ANNDATA))


def _pathway(write):
    boxes = 1_000
    for _ in range(2):
        boxes = int(boxes * 0.99 * limits.MAX_PATHWAY_BYTES / write(Path(), boxes).stat().st_size)
    path, values = write(Path(), boxes), _values([f"G{k}" for k in range(boxes)])
    yield _run("flux", path, *values)
    _pad(path, limits.MAX_PATHWAY_BYTES + 1)
    yield _run("flux", path, *values)


def groups():
    """Draw one line between two groups."""
    place = '<Graphics CenterX="{}" CenterY="{}" Width="60" Height="20"/>'.format
    ends = "".join(f'<Point X="0" Y="0" GraphRef="{group}"/>' for group in "AB")
    for size in int(limits.MAX_PATHWAY_EDGES**0.5) + np.arange(2):
        parts = [f'<Group GroupId="{group}" GraphId="{group}"/>' for group in "AB"]
        parts += [
            f'<DataNode TextLabel="G{k}" Type="GeneProduct" GroupRef="{"AB"[k // size]}">'
            f"{place(k % 50 * 70, k // 50 * 30)}</DataNode>"
            for k in range(2 * size)
        ]
        line = f"<Interaction><Graphics>{ends}</Graphics></Interaction>"
        Path("groups.gpml").write_text(f"<Pathway>{''.join(parts)}{line}</Pathway>")
        yield _run("flux", "groups.gpml", *_values([f"G{k}" for k in range(2 * size)]))


def _pathways(given):
    """Rank pathways of 49 boxes, which together come close to the limit of bytes too."""
    drawn, values = write_gpml(Path(), 49).read_text(), _values([f"G{k}" for k in range(20_000)])
    Path("folder").mkdir()
    for numbers in (range(limits.MAX_PATHWAYS), [limits.MAX_PATHWAYS]):
        with zipfile.ZipFile("folder.zip", "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for k in numbers:
                own = drawn.replace('TextLabel="G', f'TextLabel="G{k % 199 + 1}')
                Path(f"folder/{k}.gpml").write_text(own)
                archive.writestr(f"{k}.gpml", own)
        yield _run("pathways", given, *values)


def gene_table():
    """Repeat HGNC's genes under other names, and index them in a first run."""
    packed = Path(os.environ["CYFLUX_MIRROR"], "hgnc_complete_set.txt.gz")
    table, path = gzip.decompress(packed.read_bytes()), packed.with_suffix("")
    with path.open("wb") as file:
        file.write(table)
        for k in range(int(0.98 * limits.MAX_FILE_BYTES / len(table)) - 1):
            rows = table.partition(b"\n")[2]
            file.write(re.sub(rb"(?m)^(HGNC:\d+)\t", rb"\g<1>%02d\tX%d" % (k, k), rows))
    cyplugin.get("genes")
    yield _run("flux", example.PATHWAY, "--data", example.VALUES)
    _pad(path, limits.MAX_FILE_BYTES + 1)
    yield _run("get", "hgnc", "--update")


@contextmanager
def _served(folder):
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        os.environ["CYFLUX_MIRROR"] = f"http://127.0.0.1:{server.server_port}"
        yield
        server.shutdown()


def download():
    """Fetch STRING from the loopback address, with three times its links, and score it."""
    names = Path(shutil.copy(DATA / "providers" / "9606.protein.info.v12.0.txt.gz", "."))
    proteins, rng = pd.read_table(names), np.random.default_rng(0)
    ids, path = proteins.iloc[:, 0].to_numpy("S20"), Path("9606.protein.links.v12.0.txt.gz")
    line = np.zeros(100_000, "S20,S1,S20,S1,S3,S1")
    line["f1"], line["f3"], line["f5"] = " ", " ", "\n"
    with _served(Path.cwd()):
        path.write_bytes(gzip.compress(b"protein1 protein2 combined_score\n"))
        for blocks in (limits.MAX_STREAMED_BYTES // line.nbytes, 1):
            with gzip.open(path, "ab", compresslevel=1) as file:
                for _ in range(blocks):
                    line["f2"] = rng.choice(ids, len(line))
                    line["f0"] = np.repeat(rng.choice(ids, 100), len(line) // 100)
                    line["f4"] = np.minimum(150 + rng.exponential(160, len(line)), 999).astype(int)
                    file.write(line.tobytes())
            shutil.rmtree(os.environ["CYFLUX_CACHE"], ignore_errors=True)
            yield _run("flux", "string", *_values(proteins["preferred_name"]))


def _reduce(nodes, edges, most):
    generated(nodes, edges).assign(interaction="pp").to_csv("edges.tsv", sep="\t", index=False)
    for count in (most, most + 1):
        yield _run("reduce", "edges.tsv", *_values([f"n{k}" for k in range(count)]))


TRIALS = {
    "sheet": sample_sheet,
    "sites": site_table,
    "rows": site_rows,
    "placed": placed_sites,
    "assays": assays,
    "conditions": conditions,
    "cells": cells,
    "gpml": partial(_pathway, write_gpml),
    "kgml": partial(_pathway, write_kgml),
    "groups": groups,
    "folder": partial(_pathways, "folder"),
    "zip": partial(_pathways, "folder.zip"),
    "genes": gene_table,
    "download": download,
    "reduce-edges": partial(_reduce, 500_000, limits.MAX_EDGES, 133),
    "reduce-nodes": partial(_reduce, 100_000, 2_000_000, 1_000),
    "reduce-pairs": partial(_reduce, 44_000, 890_000, 2_236),
}

if __name__ == "__main__":
    heading("At the limits: CPU time and peak memory", "trial", "just under", "just over")
    for name in sys.argv[1:] or TRIALS:
        with own_cache(), tempfile.TemporaryDirectory() as folder:
            os.chdir(folder)
            row(name, *TRIALS[name]())
