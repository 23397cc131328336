"""Sites across species: how well they are placed, and what placing them adds to `explain`.

The sites are drawn from the serines, threonines and tyrosines of proteins that OmniPath has. The
reference for placing is an alignment of the whole proteins by `difflib`, which uses no windows.
"""

import gzip
import re
from difflib import SequenceMatcher
from functools import partial

import numpy as np
import pandas as pd

import cyplugin
from benchmarks.common import DATA, cost_of, heading, row
from cyplugin.analyses.common.matching import read_inputs

SITES, PROTEINS, CHECKED_PROTEINS, REPEATS = 30_000, 5_000, 200, 3
FILES = {"human": "UP000005640_9606", "mouse": "UP000000589_10090", "rat": "UP000002494_10116"}


def run():
    """Print the agreement with whole alignments, and the times of mouse and human sites."""
    cyplugin.get(["sequences", "omnipath"])
    network = cyplugin.read_network("omnipath")
    proteins = {species: proteome(DATA, species) for species in FILES}
    heading(
        "Sites with an aligned counterpart",
        "species",
        "sites",
        "same number",
        "placed so",
        "elsewhere",
    )
    for species in ("mouse", "rat"):
        pairs = aligned_sites(proteins[species], proteins["human"], CHECKED_PROTEINS)
        found = placed(pairs)
        shares = pairs["site"] == pairs["human"], found == pairs["human"], found != pairs["human"]
        shares = *shares[:2], shares[2] & (found != "")
        row(species, f"{len(pairs):,}", *(f"{share.mean():.1%}" for share in shares))

    rng = np.random.default_rng(0)
    known = proteins["human"].keys() & set(network.names)
    genes = [gene for gene in proteins["mouse"] if gene.upper() in known]
    genes, times = rng.choice(genes, PROTEINS, replace=False), {}
    for species, spelling in (("human", str.upper), ("mouse", str)):
        table = all_sites({g: proteins[species][g] for g in map(spelling, genes)})
        table = table.sample(SITES, random_state=0).assign(log2FC=rng.standard_t(3, SITES) / 4)
        times[species], _ = cost_of(REPEATS, partial(cyplugin.explain, "omnipath", table))
    totals = pd.DataFrame({"gene": genes, "log2FC": rng.standard_t(3, PROTEINS) / 8})
    table["log2FC"] += table["gene"].map(totals.set_index("gene")["log2FC"])
    with_proteins = partial(cyplugin.explain, "omnipath", [table, totals], measures="protein")
    times["mouse, with proteins"], _ = cost_of(REPEATS, with_proteins)
    heading(f"`explain omnipath`, {SITES:,} sites", "table", "seconds: CPU (clock)", "of human")
    for name, time in times.items():
        row(name, time, time.over(times["human"]))


def proteome(data, species):
    """Return the longest sequence of each gene symbol."""
    text = gzip.decompress(
        (data / "providers" / f"{FILES[species]}.fasta.gz").read_bytes()
    ).decode()
    found = [
        (gene, lines.replace("\n", "")) for gene, lines in re.findall(r"GN=(\S+).*\n([^>]+)", text)
    ]
    return dict(sorted(found, key=lambda pair: len(pair[1])))


def aligned_sites(rodent, human, count):
    """List the `gene` and `site` of `count` proteins' sites, with the `human` site in line."""
    genes = sorted(g for g, own in rodent.items() if g.upper() in human and len(own) < 1_000)
    pairs = []
    for gene in np.random.default_rng(0).choice(genes, count, replace=False).tolist():
        own = rodent[gene]
        blocks = SequenceMatcher(None, own, human[gene.upper()], autojunk=False)
        pairs += [
            (gene, f"{own[a + k]}{a + k + 1}", f"{own[a + k]}{b + k + 1}")
            for a, b, size in blocks.get_matching_blocks()
            for k in range(size * (size >= 3))
            if own[a + k] in "STY"
        ]
    return pd.DataFrame(pairs, columns=["gene", "site", "human"])


def placed(pairs):
    """Return the human site that CyFlux gives each row of `aligned_sites`, or an empty text."""
    network = pd.DataFrame({"source": "TP53", "target": pairs["gene"].str.upper().unique()})
    table = pairs[["gene", "site"]].assign(log2FC=1.0)
    matched = read_inputs(network, table, {})[1].data.matched
    found = np.full(len(pairs), "", dtype=object)
    found[matched.feature] = ["".join(map(str, sites)) for sites in matched.sites]
    return found


def all_sites(sequences):
    """List the `gene` and `site` of every serine, threonine and tyrosine."""
    sites = [
        (gene, f"{found[0]}{found.end()}")
        for gene, sequence in sequences.items()
        for found in re.finditer("[STY]", sequence)
    ]
    return pd.DataFrame(sites, columns=["gene", "site"])
