"""The steps behind the edges of a response map. The network and its PubMed IDs are invented."""

import numpy as np

from tests.analyses.explain.test_explain import CASCADE, PANEL, explain


def test_each_step_has_its_own_sign_and_papers():
    network = CASCADE.assign(references=[str(row + 1) for row in range(len(CASCADE))])
    response = explain(PANEL, network)._findings.pictures.response
    steps = {
        " -> ".join(route.nodes): [(step.sign, *step.evidence.papers) for step in route.steps]
        for route in response.routes(np.arange(len(response.edges.source)))
    }
    # T308 activates AKT1, which adds the phosphate at S9. That inhibits GSK3B, which degrades MYC.
    assert steps["AKT1 pT308 -> AKT1 -> GSK3B pS9"] == [(1,), (1, "2")]
    assert steps["GSK3B pS9 -> GSK3B -> MYC"] == [(-1,), (-1, "9")]
    assert steps["MYC -> CCND1"] == [(1, "10")]
    long = "TSC2 pT1462 -> TSC2 -> RHEB -> MTOR -> RPS6KB1 pT389"
    assert steps[long] == [(-1,), (-1, "5"), (1, "6"), (1, "7")]
