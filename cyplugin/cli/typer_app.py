"""Build the Typer application from declared options."""

import inspect
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup, TyperOption

from cyplugin.base.errors import InputError
from cyplugin.base.options import PER_TABLE, Option

NO_VALUE = " "
"""As a metavar, this keeps Typer from printing "<bool>" beside a switch."""

_PAIRS = dict[str, str]


@dataclass(frozen=True)
class Subcommand:
    """A command after `cyflux`. Its `action` takes a keyword for each of its `options`."""

    name: str
    help: str
    options: tuple[Option[Any], ...]
    action: Callable[..., None]

    def for_typer(self) -> Callable[..., None]:
        """Wrap the action in a function whose signature declares the options to Typer."""

        def command(**given: Any) -> None:
            pairs = {o.name: _pairs(o, given[o.name]) for o in self.options if o.kind == _PAIRS}
            tables = {o.name: _per_table(o, given[o.name]) for o in self.options if o.per_table}
            self.action(**given | pairs | tables)

        parameters = list(map(_parameter, self.options))
        command.__dict__["__signature__"] = inspect.Signature(parameters)
        command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
        return command


def subcommand(*options: Option[Any]) -> Callable[[Callable[..., None]], Subcommand]:
    """Turn a function into a command of the same name, with its docstring as the help."""
    return lambda action: Subcommand(action.__name__, action.__doc__ or "", options, action)


def _parameter(option: Option[Any]) -> inspect.Parameter:
    kind = list[str] if option.kind == _PAIRS else option.kind
    text = f"{option.help} Repeatable." if option.is_repeatable else option.help
    metavar = option.metavar
    if option.per_table:
        text += f" {PER_TABLE}"
        kind, metavar = list[str], metavar or f"<{'|'.join(option.choices)}>"
    if option.flag:
        about = typer.Option(
            "/".join(filter(None, [option.flag, option.negation])),
            help=text,
            metavar=NO_VALUE if kind is bool else metavar,
            case_sensitive=False,
            rich_help_panel=option.group,
        )
    else:
        about = typer.Argument(help=text, show_default=False)
    return inspect.Parameter(
        option.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=inspect.Parameter.empty if option.required else option.default,
        annotation=Annotated[kind | None if option.default is None else kind, about],
    )


def _pairs(option: Option[Any], typed: list[str] | None) -> dict[str, str] | None:
    """Read entries such as `pd=undirected`. Those of one key are joined by commas."""
    pairs: dict[str, str] = {}
    for entry in typed or ():
        key, equals, value = entry.rpartition("=")
        if not equals:
            raise InputError(option, f" takes {option.metavar}, not {entry!r}.")
        pairs[key] = f"{pairs.get(key, '')},{value}".lstrip(",")
    return pairs or None


def _per_table(option: Option[Any], typed: list[str] | None) -> object:
    """Read one entry for all tables, or one for each, of which "auto" leaves it to CyFlux."""
    read = Path if option.is_file else str.lower if option.choices else str
    if typed and len(typed) > 1:
        return [None if entry == "auto" else read(entry) for entry in typed]
    return read(typed[0]) if typed else None


class PlainCommand(TyperCommand):
    """A command that drops no repeated option, and lists `--help` like its other switches."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Refuse an option that takes one value and is given several times."""
        for option, times in Counter(self.make_parser(ctx).parse_args(list(args))[2]).items():
            if times == 1 or not isinstance(option, TyperOption) or option.multiple:
                continue
            if option.secondary_opts or not option.is_flag:
                flags = " or ".join([*option.opts, *option.secondary_opts])
                raise InputError(f"{flags} was given {times} times, and takes one value.")
        return super().parse_args(ctx, args)

    def get_help_option(self, ctx: Any) -> TyperOption | None:
        """Return Typer's own, with no type beside it."""
        return _plain(super().get_help_option(ctx))


class PlainGroup(TyperGroup):
    """The same for `cyflux` itself."""

    def get_help_option(self, ctx: Any) -> TyperOption | None:
        """Return Typer's own, with no type beside it."""
        return _plain(super().get_help_option(ctx))


def _plain(option: TyperOption | None) -> TyperOption | None:
    if option:
        option.metavar = NO_VALUE
    return option


def application(commands: Iterable[Subcommand], arguments: Collection[str]) -> typer.Typer:
    """Build the application from `commands`.

    Declaring options is slow, so only a command that is named in `arguments` gets them.
    """
    app = typer.Typer(
        cls=PlainGroup,
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(_cyflux)
    for command in commands:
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
