"""`cyflux compare`."""


def compare() -> None:
    """Placeholder."""
