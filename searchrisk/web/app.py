"""Serves the page, and each function of ENDPOINTS as POST /api/NAME."""

import mimetypes
from pathlib import Path

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from searchrisk.web import (
    battles,
    files,
    following,
    imports,
    pictures,
    puzzles,
    results,
    reviews,
    scenes,
    setups,
    thinking,
)
from searchrisk.web.playing import games
from searchrisk.web.serving.endpoint import Endpoint
from searchrisk.web.serving.guard import Guard

LARGEST_REQUEST = 8 * 2**20
# Python would take these from the Windows registry, where other programs leave wrong ones.
MEDIA_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}

ENDPOINTS = (
    battles.battle,
    battles.calculate,
    files.identify,
    files.open_map,
    files.open_position,
    files.open_sheet,
    following.advance,
    games.bot_turn,
    games.lift_fog,
    games.play,
    games.recollect,
    games.start_game,
    games.watch,
    games.write_record,
    pictures.propose_borders,
    pictures.read_picture,
    puzzles.grade,
    puzzles.new_puzzle,
    puzzles.open_puzzle,
    results.final_places,
    imports.join_files,
    reviews.moment,
    reviews.review_game,
    reviews.try_move,
    scenes.show,
    setups.catalog,
    setups.deal,
    setups.table,
    setups.with_preset,
    thinking.analyse,
    thinking.glance,
)


def create_app(host: str = "127.0.0.1") -> Starlette:
    """The ASGI application. `host` is a name that requests may call the server by."""
    calls = [
        Route(
            f"/api/{function.__name__}",
            Endpoint(function).respond,
            methods=["POST"],
            max_body_size=LARGEST_REQUEST,
        )
        for function in ENDPOINTS
    ]
    for suffix, media_type in MEDIA_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    page = StaticFiles(directory=Path(__file__).with_name("static"), html=True)
    return Starlette(routes=[*calls, Mount("/", page)], middleware=[Middleware(Guard, host)])
