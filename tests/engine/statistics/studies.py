"""The public experiments and networks, as the engine takes them. The benchmarks use them too."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from engine.graph import Edges
from engine.statistics.design import Design
from engine.statistics.edge_flux import compare_edges
from engine.statistics.linear_model import compare_groups
from engine.statistics.normalisation import normalised_counts
from engine.statistics.regulators import compare_activity

LIKE_MCF7 = "arm == 'IR_nutlin' and 7 <= hours <= 12"
LIKE_MICE = "time == 'Day4'"
_LIMMA_ON_SPLITS = """
design <- model.matrix(~ gl(2, 3))
found <- apply(splits + 1, 2, function(six) {
    y <- DGEList(counts[, six])
    y <- calcNormFactors(y[filterByExpr(y, design), , keep.lib.sizes = FALSE])
    p <- eBayes(lmFit(cpm(y, log = TRUE), design), trend = TRUE)$p.value[, 2]
    c(mean(p < 0.05), any(p.adjust(p, "BH") <= 0.05))
})
give(share = found[1, ], any = found[2, ])
"""


@dataclass(frozen=True)
class Study:
    counts: pd.DataFrame
    """A row for each sample, and a column for each gene symbol."""
    samples: pd.DataFrame

    def where(self, query):
        samples = self.samples.query(query)
        return Study(self.counts.loc[samples.index], samples)

    def design(self, group, block=None):
        """The lowest level of `group` is the control."""
        labels = (self.samples[column] for column in (group, block) if column)
        return Design(*(pd.factorize(column, sort=True)[0] for column in labels))

    def log2(self, design):
        values = normalised_counts(self.counts.to_numpy(), design)
        return pd.DataFrame(values, columns=self.counts.columns).dropna(axis=1)


def mcf7(data):
    table = pd.read_csv(data / "expression/GSE100099_raw_counts.tsv.gz", sep="\t", index_col=0)
    samples = pd.read_csv(data / "expression/GSE100099_samples.tsv", sep="\t", index_col=0)
    genes = pd.read_csv(data / "annotation/human_gene_ids.tsv.gz", sep="\t", usecols=[0, 1])
    symbol = genes.drop_duplicates("entrez_id").set_index("entrez_id")["symbol"]
    return Study(table.groupby(symbol).sum().T.astype(float), samples).where("in_timecourse")


def mouse(data):
    """In upper case, most symbols are those of the human orthologues."""
    table = pd.read_csv(data / "perturbation/mouse_cerebellum_counts.csv.gz", index_col=0)
    samples = pd.read_csv(data / "perturbation/mouse_cerebellum_samples.csv", index_col=0)
    table = table.groupby(table.index.str.upper()).sum()
    return Study(table.T.loc[samples.index].astype(float), samples)


def omnipath(data):
    return pd.read_csv(data / "networks/omnipath_signed_directed.tsv", sep="\t")


def collectri(data):
    return pd.read_csv(data / "networks/collectri.csv")


def on_network(network, values):
    """Return the edges of a directed network, and the values of its nodes."""
    ends, names = pd.factorize(pd.concat([network["source"], network["target"]]))
    edges = Edges(len(names), *ends.reshape(2, -1), np.ones(len(network), dtype=bool))
    return edges, values.reindex(columns=names).to_numpy()


def regulons(network, genes):
    """Return the regulators' names, and their signed targets among `genes`."""
    row, names = pd.factorize(network["source"])
    target, symbols = pd.factorize(network["target"])
    column = genes.get_indexer(symbols)[target]
    known = column >= 0
    entries = network["weight"].to_numpy(float)[known], (row[known], column[known])
    return names, sparse.csr_array(entries, shape=(len(names), len(genes)))


def random_splits(study, draws):
    """Draw the rows of six samples, `draws` times. The first three are the controls."""
    rng = np.random.default_rng(0)
    return np.array([rng.permutation(len(study.samples))[:6] for _ in range(draws)])


def limma_on_random_splits(run_r, study, draws):
    """Return what `on_random_splits` does for genes, by edgeR's normalisation and limma-trend."""
    counts, splits = study.counts.to_numpy(), random_splits(study, draws)
    found = run_r("edgeR", _LIMMA_ON_SPLITS, counts=counts, splits=splits)
    return found["share"].mean(), int(found["any"].sum())


def on_random_splits(study, network, regulators, draws):
    """Test 3 random samples against 3 others.

    Returns, for each kind of test, the share with p < 0.05 and the splits with a discovery.
    """
    design = Design(np.repeat([0, 1], 3))
    outcomes = {"genes": [], "edges": [], "regulators": []}
    for rows in random_splits(study, draws):
        table = Study(study.counts.iloc[rows], study.samples.iloc[rows]).log2(design)
        tests = (
            compare_groups(table.to_numpy(), design, trend=True),
            compare_edges(*on_network(network, table), design),
            compare_activity(regulons(regulators, table.columns)[1], table.to_numpy(), design),
        )
        for found, test in zip(outcomes.values(), tests, strict=True):
            found.append((np.mean(test.p[~np.isnan(test.p)] < 0.05), np.any(test.fdr <= 0.05)))
    return {
        kind: (np.mean([share for share, _ in found]), sum(hit for _, hit in found))
        for kind, found in outcomes.items()
    }
