"""The `cyflux` command: parse, call the public functions, show."""

import atexit
import gc
import io
import sys

from cyplugin.base.errors import OUT_OF_MEMORY, CyFluxError
from cyplugin.cli import terminal

_INTERRUPTED = 130


def main() -> None:
    """Run the command line. What CyFlux can explain, it explains without a traceback."""
    # Garbage collection, during the run and at exit, would take a quarter of a short run.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a Windows pipe cannot take every name
    try:
        # Imported here, so that Ctrl-C during start-up prints no traceback.
        from cyplugin.cli.commands import COMMANDS
        from cyplugin.cli.typer_app import application

        with terminal.notes_at_the_end():
            application(COMMANDS, sys.argv[1:])()
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)
    except CyFluxError as error:
        terminal.print_error(error.message)
        sys.exit(1)
    except MemoryError:
        terminal.print_error(OUT_OF_MEMORY)
        sys.exit(1)
