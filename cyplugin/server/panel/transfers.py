"""What travels beside Dash's callbacks: files, the viewer's page, and its state."""

from flask import Blueprint, Response, abort, jsonify, request

from cyplugin.base.errors import CyFluxError
from cyplugin.outputs.page.saved import page_of
from cyplugin.server.jobs import message_of
from cyplugin.server.panel.addresses import address_of, run_at
from cyplugin.server.panel.widgets import in_the_panels_words
from cyplugin.server.runs.bench import Bench
from cyplugin.server.runs.importing import open_files, result_among
from cyplugin.server.runs.setup import ROLES
from cyplugin.server.runs.store import Run, plain_name
from cyplugin.server.runs.uploads import add_files


def transfers(bench: Bench) -> Blueprint:
    """Make the routes."""
    routes = Blueprint("transfers", __name__)

    def finished(identity: str) -> Run:
        run = bench.runs[identity]
        if not run.result.exists():
            abort(404, "This run has no result. It may have been deleted in another tab.")
        return run

    @routes.get("/alive")
    def alive() -> str:
        return "CyFlux is running."

    @routes.post("/files")
    def take_files() -> Response:
        """Take files into the run at `address`, else into a new one, or open them as a result."""
        files = request.files.getlist("file")
        dropped = {plain_name(file.filename or ""): file.read() for file in files}
        role, address = request.form.get("role"), request.form.get("address")
        if result := result_among(dropped):
            run = open_files(bench.runs, result, "What you opened")
        elif role == "result" or (role and role not in ROLES):
            abort(400, "That folder is not a CyFlux result: it has no run.json.")
        else:
            run = run_at(bench.runs, address) if address else bench.runs.new()
            add_files(run, dropped, role)
        return jsonify(address=address_of(run))

    @routes.get("/runs/<identity>/viewer")
    def viewer(identity: str) -> Response:
        run = finished(identity)
        try:
            views = bench.link(run).saved.views if any(run.result.glob("*.cx2")) else []
            page = page_of(run.result, views, can_draw=bool(run.read("setup")))
            # The page has a stricter policy of its own, whose hashes JavaFX ignores beside another.
            policy = {"Content-Security-Policy": "frame-ancestors 'self'"}
            return Response(page, headers=policy, mimetype="text/html")
        except CyFluxError as error:
            return Response(in_the_panels_words(error.message), 400, mimetype="text/plain")

    @routes.get("/runs/<identity>/screen")
    def recall(identity: str) -> Response:
        return jsonify(finished(identity).read("screen"))

    @routes.put("/runs/<identity>/screen")
    def remember(identity: str) -> Response:
        run, state = finished(identity), request.get_json()
        if not isinstance(state, dict):
            abort(400, "A state is an object.")
        run.write("screen", state)
        bench.link(run).follow(state)
        return jsonify({})

    @routes.errorhandler(CyFluxError)
    @routes.errorhandler(OSError)
    def refuse(error: Exception) -> tuple[Response, int]:
        return jsonify(message=in_the_panels_words(message_of(error))), 400

    return routes
