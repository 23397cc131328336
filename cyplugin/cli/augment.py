"""`cyflux augment`."""


def augment() -> None:
    """Placeholder."""
