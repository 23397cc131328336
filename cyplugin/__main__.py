"""`python -m cyplugin` is the `cyflux` command."""

from cyplugin.cli import main

if __name__ == "__main__":
    main()
