"""Pathway diagrams as networks: boxes, groups, anchors and lines become nodes and edges."""
