"""The mathematics of CyFlux: sparse matrices and arrays in, arrays out.

Nothing here knows of names, files, pandas or Cytoscape. Users import `cyplugin` instead.
"""
