"""CyFlux's visual styles, as files that Cytoscape can import."""
