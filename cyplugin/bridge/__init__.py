"""The bridge to Cytoscape Desktop, over CyREST. Everything is addressed by SUID."""
