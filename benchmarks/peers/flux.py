"""Flux as a script on pandas and scikit-network: `flux.py EDGES VALUES [COLUMN...]`."""

import sys

import numpy as np
import pandas as pd
from scipy import sparse
from sknetwork.ranking import PageRank

edges, table = pd.read_table(sys.argv[1]), pd.read_table(sys.argv[2], index_col=0)
ends, names = pd.factorize(edges.to_numpy().ravel())
source, target = ends.reshape(-1, 2).T
arcs = sparse.csr_matrix((np.ones(len(edges)), (source, target)), shape=(len(names),) * 2)
arcs += arcs.T


def flux(weights):
    """Return the flow along each edge, both ways together, of a walk biased by `weights`."""
    ranking = PageRank(damping_factor=0.99, solver="lanczos", n_iter=3000, tol=1e-8)
    leaving = ranking.fit_predict(arcs @ sparse.diags(weights), weights=weights) / (arcs @ weights)
    return leaving[source] * weights[target] + leaving[target] * weights[source]


baseline = flux(np.ones(len(names)))
for column in sys.argv[3:] or table:
    ratios = np.exp2(table[column].reindex(names).fillna(0).to_numpy())
    edges[column] = np.log2(flux(ratios) / baseline)
edges.to_csv("edges.tsv", sep="\t", index=False)
