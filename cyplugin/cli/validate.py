"""`cyflux validate`."""


def validate() -> None:
    """Placeholder."""
