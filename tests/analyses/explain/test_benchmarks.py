"""The regulators' ranking on collections of experiments whose perturbed regulator is known."""

import pytest

import cyplugin
from benchmarks import regulators as benchmark
from benchmarks.common import own_cache
from cyplugin.analyses.explain.regulators import HALF_TRUSTED


@pytest.mark.parametrize(
    ("kind", "network", "reading", "least"),
    [("kinase", "omnipath", {}, 34), ("factor", "collectri", {"measures": "rna"}, 55)],
)
def test_more_experiments_are_solved_than_by_the_peers(shared, kind, network, reading, least):
    """The peers solve up to 32 on kinases, and 33 on factors."""
    with own_cache():
        cyplugin.get("genes")
        parts = benchmark.matched_parts(network, benchmark.read_values(kind), **reading)
    (scores,) = benchmark.activities(parts, [HALF_TRUSTED[kind]])
    assert (benchmark.places(kind, scores)["place"] <= benchmark.SOLVED).sum() >= least
