"""Write `reference.md` from the declared options and the docstrings of the public functions."""

import inspect
import re
from pathlib import Path

import cyplugin
from cyplugin.analyses import ANALYSES
from cyplugin.base.options import PER_TABLE, delivery
from cyplugin.cli.commands import COMMANDS

_OPENING = """\
<!-- Made by `uv run python docs/reference.py`. Edit the options and docstrings, not this page. -->

# Commands and Python

Without `NETWORK`, an analysis reads Cytoscape's current network and opens its results there. The
exit code is 0 on success, 1 for a problem that the message explains, 2 for a mistyped command and
130 after Ctrl-C."""

_PYTHON = """\
## Python

Only the names in `cyplugin` itself are public. An analysis takes the options above as keywords.

- `network` is a path, a networkx graph, a DataFrame of edges or a `Network`.
- `values` is a path, a Series, a DataFrame or a dict.
- A repeatable option takes a list, and `measured` also a list of names.
- `progress` is called with the name of each stage, and the fraction of it that is done.

Errors are `InputError`, `ConvergenceError`, `DownloadError`, `OutputError` and `CytoscapeError`,
all kinds of `cyplugin.CyFluxError`. Its `options` lists the keywords that its message mentions.
A figure that is not fit to print gives a `cyplugin.FigureWarning`.

The examples import `cyplugin`, and pandas as `pd`. Their files hold the demo's invented data."""

_IN_PYTHON = {
    **{o.name: f"save({o.name}=)" for o in (delivery.FIGURE, delivery.WIDTH, delivery.EXCEL)},
    delivery.FOLDER.name: "save(folder)",
    delivery.PUSH.name: "push()",
    delivery.VERBOSE.name: "print(summary)",
    delivery.JSON.name: "summary.to_dict()",
}


def reference():
    """Return the text of the page."""
    commands = [(f"`cyflux {command.name}`", command.help) for command in COMMANDS]
    others = [command for command in COMMANDS if command.name not in ANALYSES]
    functions = [name for name in cyplugin.__all__ if name.islower()]
    methods = [name for name, member in vars(cyplugin.Result).items() if _is_method(name, member)]
    parts = [
        _OPENING,
        _table(["command", "what it does"], commands),
        "## Options of the analyses",
        _analysis_options(),
        "## Options of the other commands",
        _table(["command", "option", "meaning"], [row for c in others for row in _own_options(c)]),
        _PYTHON,
        *(_function(f"cyplugin.{name}", getattr(cyplugin, name)) for name in functions),
        "### cyplugin.Result",
        _markdown(cyplugin.Result.__doc__),
        *(_function(f"Result.{name}", getattr(cyplugin.Result, name)) for name in methods),
    ]
    return "\n\n".join(parts) + "\n"


def _is_method(name, member):
    return inspect.isfunction(member) and not name.startswith("_")


def _analysis_options():
    takers = {}
    for command in COMMANDS:
        for option in command.options if command.name in ANALYSES else ():
            takers.setdefault((option.flag, option.help), (option, []))[1].append(
                f"`{command.name}`"
            )
    groups = list(dict.fromkeys(option.group for option, _ in takers.values()))
    rows = [
        (
            _typed(option),
            f"`{_IN_PYTHON.get(option.name, option.name)}`",
            "all" if len(names) == len(ANALYSES) else ", ".join(names),
            _meaning(option),
        )
        for option, names in sorted(takers.values(), key=lambda pair: groups.index(pair[0].group))
    ]
    return _table(["option", "Python", "analyses", "meaning"], rows)


def _own_options(command):
    name, options = command.name, command.options
    return [(f"`{name}`" * (k == 0), _typed(o), _meaning(o)) for k, o in enumerate(options)]


def _typed(option):
    return "`" + " ".join(filter(None, [option.flag, option.metavar])) + "`"


def _meaning(option):
    words = [option.help]
    if option.choices:
        words.append(f"One of {', '.join(f'`{word}`' for word in option.choices)}.")
    if option.span:
        words.append(f"{option.span.capitalize()}.")
    if option.negation:
        words.append(f"`{option.negation}` says no.")
    if option.default is not None and option.kind is not bool:
        words.append(f"Default: `{option.default}`.")
    return " ".join(words + ["Repeatable."] * option.is_repeatable + [PER_TABLE] * option.per_table)


def _function(name, function):
    parameters = [
        p.replace(annotation=p.empty, default=None if p.name == "progress" else p.default)
        for p in inspect.signature(function).parameters.values()
        if p.name != "self"
    ]
    call = f"`{function.__name__}{inspect.Signature(parameters)}`".replace(
        "progress=None", "progress"
    )
    is_analysis = function.__name__ in ANALYSES
    return f"### {name}\n\n{call}\n\n{_markdown(function.__doc__, lists=not is_analysis)}"


def _markdown(docstring, *, lists=True):
    """Rewrite numpydoc's sections."""
    opening, *sections = re.split(r"\n\n(\w+)\n-+\n", inspect.cleandoc(docstring))
    parts = [opening]
    for heading, body in zip(sections[::2], sections[1::2], strict=True):
        if heading == "Examples":
            parts.append(f"```pycon\n{body}\n```")
        elif heading == "Returns":
            parts.append(f"**Returns:** {body}")
        elif lists:
            entries = re.findall(r"^(\S.*)\n((?: .*\n?)+)", body, re.MULTILINE)
            rows = [(re.sub(r"\w+", r"`\g<0>`", key), " ".join(t.split())) for key, t in entries]
            parts.append(_table([heading.lower().removesuffix("s"), "meaning"], rows))
    return "\n\n".join(parts)


def _table(header, rows):
    lines = [f"| {' | '.join(row)} |" for row in (header, *rows)]
    return "\n".join([lines[0], "|" + "---|" * len(header), *lines[1:]])


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(reference(), encoding="utf-8", newline="\n")
