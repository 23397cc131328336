"""The Typer application, with every command in the order of `--help`."""

from collections.abc import Collection
from dataclasses import replace
from typing import Annotated

import typer

from cyplugin.analyses import ANALYSES
from cyplugin.cli import analysing, desktop, resources
from cyplugin.cli.switches import NO_VALUE, PlainCommand, PlainGroup

COMMANDS = (
    analysing.demo,
    *map(analysing.of_analysis, ANALYSES.values()),
    analysing.figure,
    analysing.rerun,
    resources.get,
    desktop.doctor,
    desktop.filter,
    desktop.clean,
    desktop.serve,
)


def application(arguments: Collection[str]) -> typer.Typer:
    """Make the application. Only a command among `arguments` gets its options, which take time."""
    app = typer.Typer(
        cls=PlainGroup,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_cyflux)
    for command in COMMANDS:
        declared = command if command.name in arguments else replace(command, options=())
        app.command(command.name, cls=PlainCommand, help=command.help)(declared.for_typer())
    return app


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"cyflux {version('cyflux')}")
        raise typer.Exit


def _cyflux(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_print_version, help="Print the version.", metavar=NO_VALUE
        ),
    ] = False,
) -> None:
    """Put your data on a network or pathway, and find the links that account for what changed."""
