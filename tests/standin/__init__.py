"""A strict stand-in for Cytoscape 3.10.3's CyREST. It is not Cytoscape, and it draws nothing.

It serves only what CyFlux and its tests ask for. Where Cytoscape would silently coerce, skip or
ignore something, the stand-in refuses, and the test fails.
"""
