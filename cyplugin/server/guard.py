"""Keep other websites away from the user's data and her Cytoscape."""

from flask import Flask, Response, abort, jsonify, request
from werkzeug.exceptions import HTTPException

CYTOSCAPE_WEB = "https://web.cytoscape.org"

_POLICY = (
    "default-src 'self'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; font-src 'self' data:; frame-ancestors 'none'; form-action 'none'"
)
"""The page may load nothing from elsewhere, and no other page may frame it."""


def guard(app: Flask, port: int) -> None:
    """Answer 403 to a foreign Host or Origin. Cytoscape Web may call the Apps service alone."""
    hosts = {f"127.0.0.1:{port}", f"localhost:{port}"}

    def is_cytoscape_web() -> bool:
        return request.origin == CYTOSCAPE_WEB and request.path.startswith("/apps/")

    @app.before_request
    def refuse_strangers() -> None:
        host = request.headers.get("Host", "").lower()
        if host not in hosts or not (
            request.origin in (None, f"http://{host}") or is_cytoscape_web()
        ):
            abort(403, "CyFlux answers only its own page, on this computer.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = _POLICY
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.vary.add("Origin")
        if is_cytoscape_web() and response.status_code != 403:
            response.headers["Access-Control-Allow-Origin"] = CYTOSCAPE_WEB
            response.headers["Access-Control-Allow-Methods"] = "GET, POST, DELETE"
            response.headers["Access-Control-Allow-Headers"] = "Content-Type"
            response.headers["Access-Control-Allow-Private-Network"] = "true"
        return response

    @app.errorhandler(HTTPException)
    def as_json(error: HTTPException) -> tuple[Response, int]:
        return jsonify(message=error.description), error.code or 500
