"""Keep other websites away from the user's data and Cytoscape, and bound each request."""

from flask import Flask, Response, abort, jsonify, request
from werkzeug.exceptions import HTTPException

from cyplugin.base import limits
from cyplugin.server.jobs import message_of

CYTOSCAPE_WEB = "https://web.cytoscape.org"

_POLICY = (
    "default-src 'self'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob:; font-src 'self' data:; frame-ancestors 'self'; form-action 'none'"
)
"""The page may load nothing from elsewhere, and no other site may frame it."""


def guard(app: Flask, port: int) -> None:
    """Answer 403 to a foreign Host or Origin. Cytoscape Web may call the Apps service alone."""
    limit = limits.MAX_UPLOAD_BYTES * 3 // 2  # several files can be dropped together
    app.config["MAX_CONTENT_LENGTH"] = limit + 1
    hosts = {f"127.0.0.1:{port}", f"localhost:{port}"}

    def is_cytoscape_web() -> bool:
        return request.origin == CYTOSCAPE_WEB and request.path.startswith("/apps/")

    @app.before_request
    def refuse_strangers() -> None:
        host = request.headers.get("Host", "").lower()
        is_own_page = request.origin in (None, f"http://{host}")
        if host not in hosts or not (is_own_page or is_cytoscape_web()):
            abort(403, "CyFlux answers only its own page, on this computer.")

    @app.before_request
    def refuse_too_much() -> None:
        # Only a request that does not state its length is read, and no further than the limit.
        if (request.content_length or len(request.get_data())) > limit:
            abort(413, f"This is past the limit of {limit / 1e6:g} MB. Send less at a time.")

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.setdefault("Content-Security-Policy", _POLICY)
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

    @app.errorhandler(MemoryError)
    def out_of_memory(error: MemoryError) -> tuple[Response, int]:
        return jsonify(message=message_of(error)), 500
