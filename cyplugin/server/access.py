"""Keep the computer's other accounts out of the panel.

A browser is let in by a token in the address, and from then on by a cookie. Tokens are files that
only this account can read, so they outlast a server, and a second `cyflux serve` can make one.
"""

import re
import secrets
import time
from pathlib import Path

from flask import Flask, Response, redirect, request
from werkzeug.wrappers import Response as Reply

from cyplugin.base.errors import OutputError

_TOKEN = re.compile("[0-9a-f]{32}")
_YEAR, _TIME_TO_OPEN = 365 * 24 * 3600, 300
_PUBLIC = ("apps.", "transfers.alive")
"""These endpoints give out nothing that is kept: a task is known only to its own client."""
_REFUSAL = (
    "This panel is private to the account that started it.\n\n"
    "To get in, use the whole address that cyflux serve printed, or start CyFlux once more, by "
    "that command or its launcher."
)


class Tokens:
    """This account's tokens for one port."""

    def __init__(self, home: Path, port: int) -> None:
        self._folder = home / f".tokens-{port}"
        path = self._folder / "lasting"
        try:
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            if not (path.exists() and _TOKEN.fullmatch(path.read_text("latin-1"))):
                path.write_text(secrets.token_hex(16))
            self.lasting = path.read_text()
            """The one that is printed, and that the cookie holds."""
        except OSError as error:
            raise OutputError(
                f"The panel cannot keep its runs in {home}: {error.strerror}. Set CYFLUX_RUNS to "
                "another folder."
            ) from None

    def for_one_use(self) -> str:
        """Make a token to start a browser with, since other accounts can list its command line."""
        (self._folder / (token := secrets.token_hex(16))).touch()
        return token

    def spend(self, token: str) -> bool:
        """Use up such a token, and tell whether it was still good."""
        if not _TOKEN.fullmatch(token):
            return False
        try:
            made = (path := self._folder / token).stat().st_mtime
            path.unlink()
        except FileNotFoundError:
            return False
        return time.time() - made < _TIME_TO_OPEN

    def is_lasting(self, token: str) -> bool:
        """Compare in constant time."""
        return secrets.compare_digest(token.encode(), self.lasting.encode())


def require_token(app: Flask, tokens: Tokens, port: int) -> None:
    """Exchange a token for the cookie, and answer 403 to a request that has neither."""
    cookie = f"cyflux-{port}"  # browsers keep no cookies apart by port

    @app.before_request
    def admit() -> Reply | None:
        token = request.args.get("token", "")
        if tokens.is_lasting(token) or tokens.spend(token):
            reply = redirect(request.base_url)
            reply.set_cookie(cookie, tokens.lasting, _YEAR, httponly=True, samesite="Lax")
            return reply
        is_public = (request.endpoint or "").startswith(_PUBLIC)
        if is_public or tokens.is_lasting(request.cookies.get(cookie, "")):
            return None
        return Response(_REFUSAL, 403, mimetype="text/plain")
