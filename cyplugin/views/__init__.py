"""What a result looks like: the same for Cytoscape and for the CX2 files."""
