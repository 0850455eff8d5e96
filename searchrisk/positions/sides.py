"""Teams and truces, as groups of seats."""

from collections.abc import Iterable, Sequence

from searchrisk._plumbing.names import Names, quote
from searchrisk.errors import InputError

Groups = tuple[tuple[int, ...], ...]


def read_groups(groups: Iterable[Iterable[str]], players: Names, field: str) -> Groups:
    """In the order of their seats, so that equal positions compare as equal."""
    seated = (sorted(players.index(name, field) for name in group) for group in groups)
    return tuple(sorted(set(map(tuple, seated))))


def dealt_teams(count: int, players: Sequence[str], neutral: Sequence[str]) -> Groups:
    """The rule `teams`: the seats join each team in turn, so that no team moves twice in a row."""
    seats = [seat for seat, name in enumerate(players) if name not in neutral]
    if count >= len(seats) > 1:
        raise InputError(f"{len(seats)} players are too few for {count} teams", "rules.teams")
    return tuple(tuple(seats[first::count]) for first in range(count))


def team_of(teams: Groups, seat: int) -> tuple[int, ...]:
    return next((team for team in teams if seat in team), (seat,))


def check_sides(
    players: Sequence[str], neutral: Sequence[str], teams: Groups, truces: Groups
) -> None:
    members = [seat for team in teams for seat in team]
    for seat in members:
        if players[seat] in neutral:
            raise InputError(f"{quote(players[seat])} is neutral, and joins no team", "teams")
        if members.count(seat) > 1:
            raise InputError(f"{quote(players[seat])} is listed twice", "teams")
    if any(len(team) == len(players) - len(neutral) for team in teams):
        raise InputError("one team holds every player, so it has no foe", "teams")
    for first, second in truces:
        pair = f"{quote(players[first])} and {quote(players[second])}"
        if first == second:
            raise InputError(f"{pair} are one player", "truces")
        if second in team_of(teams, first):
            raise InputError(f"{pair} are teammates, who never attack each other anyway", "truces")
        if players[first] in neutral or players[second] in neutral:
            raise InputError(f"one of {pair} is neutral, and makes no truce", "truces")
