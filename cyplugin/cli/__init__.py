"""The `cyflux` command: parse, call the public functions, show."""

from cyplugin.cli.commands import main

__all__ = ["main"]
