"""The mathematics of CyFlux: sparse matrices and arrays in, arrays out.

    reduction.py      a network reduced to its measured nodes, by mean first-passage time
    flux.py           edge flux of a random walk that the data bias
    response_map.py   signed edges between measured sites, amounts and activities
    statistics/       tests of genes, regulators, edges and gene sets
    layout/           positions for nodes, and routes for edges

The other modules are the solvers and graph searches behind these. Nothing here knows of names,
files, pandas or Cytoscape. Users import `cyplugin` instead.
"""
