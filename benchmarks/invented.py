"""Invented inputs of any size: phosphoproteomes, single cells and pathway files."""

import numpy as np
import pandas as pd
from scipy import sparse

import cyplugin
from benchmarks.common import SIGNOR

DONORS, READS = 8, 1_000


def write_experiment(folder, sites, samples, groups, digits, seed=0):
    """Write a table of intensities and its sample sheet.

    A tenth of the sites are known to SIGNOR, as in real tables, and the others lie on its proteins.
    A fifth of the values are missing, and a tenth of the sites change in each group.
    """
    rng, network = np.random.default_rng(seed), cyplugin.read_network(SIGNOR)
    known = pd.DataFrame({"Gene": network.names[network.target], "Site": network.effects.sites})
    known = known.query("Site != ''").drop_duplicates()
    known = known.sample(min(sites // 10, len(known)), random_state=0)
    proteins = network.names[network.molecules.kind == "protein"]
    places = rng.permutation(len(proteins) * 2_000)[: sites - len(known)]
    others = {"Gene": proteins[places // 2_000], "Site": [f"S{k % 2_000 + 1}" for k in places]}
    group = np.arange(samples) % groups
    change = rng.normal(0, 1.5, (sites, groups)) * (rng.random((sites, groups)) < 0.1)
    log2 = rng.normal(24, 2, (sites, 1)) + rng.normal(0, 0.4, (sites, samples))
    log2 += np.where(group > 0, change[:, group], 0)
    log2[rng.random(log2.shape) < 0.2] = np.nan
    names = [f"run{k}" for k in range(samples)]
    table = pd.concat([known, pd.DataFrame(others)], ignore_index=True)
    table = table.join(pd.DataFrame(np.exp2(log2), columns=names))
    table.to_csv(folder / "sites.tsv", sep="\t", index=False, float_format=f"%.{digits}g")
    levels = [f"drug {k}" if k else "control" for k in group]
    pd.DataFrame({"sample": names, "group": levels}).to_csv(folder / "samples.csv", index=False)
    return folder / "sites.tsv", folder / "samples.csv"


def single_cells(cells, genes, reads=READS):
    """Return an AnnData of counts. Its cells are from eight `donor`s, in two `arm`s."""
    from anndata import AnnData

    rng, donor = np.random.default_rng(0), np.arange(cells) % DONORS
    gene = (len(genes) * rng.random(cells * reads, np.float32) ** 3).astype(np.int32)
    starts = np.arange(cells + 1) * reads
    counts = sparse.csr_matrix((np.ones(len(gene), np.float32), gene, starts), (cells, len(genes)))
    counts.sum_duplicates()
    obs = {"arm": np.where(donor % 2, "drug", "control"), "donor": [f"d{k}" for k in donor]}
    obs = pd.DataFrame(obs, [f"cell{k}" for k in range(cells)]).astype("category")
    return AnnData(counts, obs, pd.DataFrame(index=genes))


def write_gpml(folder, boxes):
    """Write a pathway whose boxes lie on a grid, each with arrows to the next and the one below."""
    places, pairs = _drawn(boxes)
    nodes = (
        f'<DataNode TextLabel="G{k}" GraphId="n{k}" Type="GeneProduct">'
        f'<Graphics CenterX="{x}" CenterY="{y}" Width="70" Height="20"/></DataNode>'
        for k, (x, y) in enumerate(places)
    )
    point = '<Point X="{}" Y="{}" GraphRef="n{}" RelX="0" RelY="{}" ArrowHead="{}"/>'.format
    lines = (
        f"<Interaction><Graphics>{point(*places[a], a, 1, 'Line')}"
        f"{point(*places[b], b, -1, 'Arrow')}</Graphics></Interaction>"
        for a, b in pairs
    )
    root = '<Pathway xmlns="http://pathvisio.org/GPML/2013a" Name="grid">'
    (path := folder / f"{boxes}.gpml").write_text("".join([root, *nodes, *lines, "</Pathway>"]))
    return path


def write_kgml(folder, boxes):
    """Write the same pathway as KEGG would."""
    places, pairs = _drawn(boxes)
    entries = (
        f'<entry id="{k}" name="hsa:{k}" type="gene">'
        f'<graphics name="G{k}" type="rectangle" x="{x}" y="{y}" width="46" height="17"/></entry>'
        for k, (x, y) in enumerate(places)
    )
    lines = (
        f'<relation entry1="{a}" entry2="{b}" type="PPrel"><subtype name="activation"/></relation>'
        for a, b in pairs
    )
    text = "".join(['<pathway title="grid">', *entries, *lines, "</pathway>"])
    (path := folder / f"{boxes}.kgml").write_text(text)
    return path


def _drawn(boxes):
    side = int(boxes**0.5)
    places = [(100 + 120 * (k % side), 100 + 70 * (k // side)) for k in range(boxes)]
    return places, [(k, k + step) for step in (1, side) for k in range(boxes - step)]
