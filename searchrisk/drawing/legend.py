"""The words under a board: whose turn it is, the players, and what its marks mean."""

import textwrap
from typing import Any

from searchrisk.drawing.palette import player_styles, team_letters
from searchrisk.drawing.rendering import shortened
from searchrisk.drawing.subjects import Drawable, unseen_in

NOTE_WIDTH = 130  # characters


def caption(position: Drawable) -> str:
    if position.phase == "over":
        winners = position.winners
        verb = "has won" if len(winners) == 1 else "have won as a team"
        result = f"{' and '.join(winners)} {verb}" if winners else "the game is unfinished"
        return f"Round {position.game.round}: {result}"
    # A foe's armies in hand would be a guess.
    armies = "" if position.game.is_foreign_view else f" {position.game.to_place:,}"
    if position.place_for != position.to_move:
        armies += f" for {shortened(position.place_for, 40)}"
    doing = {"place": f"place{armies}", "setup": f"set up{armies}", "capital": "pick a capital"}
    task = doing.get(position.phase, position.phase)
    return f"Round {position.game.round}: {shortened(position.to_move, 40)} to {task}"


def legend(position: Drawable) -> list[dict[str, Any]]:
    styles = player_styles(position.players, position.lineup.neutral)
    letters = team_letters(position.teams)
    return [
        {
            "name": shortened(player, 24),
            "style": styles[player],
            "team": letters.get(player),
            "facts": _facts(position, seat) if player in position.living else "out",
        }
        for seat, player in enumerate(position.players)
    ]


def _facts(position: Drawable, seat: int) -> str:
    """A count that the fog may have cut short ends in a plus."""
    game, player = position.game, position.players[seat]
    held = [n for n, owner in zip(game.armies, game.owners, strict=True) if owner == seat]
    more = "+" * bool(position.viewer and player not in position.team_of(position.viewer))
    totals = position.totals.get(player, {})
    facts = []
    for one, many, seen in (("territory", "territories", len(held)), ("army", "armies", sum(held))):
        facts.append(_count(totals.get(many, seen), one, many, "" if many in totals else more))
    facts.append(_count(len(game.hand(seat)), "card", "cards"))
    return ", ".join(filter(None, facts))


def _count(count: int, one: str, many: str, more: str = "") -> str:
    return f"{count:,}{more} {one if count == 1 and not more else many}" if count or more else ""


def notes(position: Drawable) -> list[str]:
    viewer = shortened(position.viewer or position.to_move, 40)
    pairs = (" and ".join(shortened(name, 24) for name in pair) for pair in position.truces)
    sentences = (
        (unseen_in(position), f"Grey fog lies on what {viewer} cannot see."),
        (position.lineup.portals, "Portals, in violet rings, all border one another."),
        (position.teams, "Teammates share a letter."),
        (position.truces, f"Truces: {'; '.join(pairs)}."),
    )
    return textwrap.wrap(" ".join(text for applies, text in sentences if applies), NOTE_WIDTH)
