"""Figures for a paper. These modules load matplotlib, so import them only to draw."""
