"""Speed, as ratios within one run: `uv run --group benchmarks python -m benchmarks`."""
