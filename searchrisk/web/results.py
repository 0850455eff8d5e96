"""How a game came out. Its last position does not tell who fell first, so its moves are needed."""

from itertools import groupby

from searchrisk.records import Record, Step
from searchrisk.web.playing.sealing import unseal, unseal_steps
from searchrisk.web.scenes import Json


def final_places(start: Json, steps: list[Step | str]) -> list[Json]:
    """Each player's `place`, the best first, and the round in which any were put `out`.

    Teammates share a place, and so do those who were out before the first move.
    """
    record = Record(unseal(start), steps=unseal_steps(steps))
    lasted, rounds, end = dict[str, int](), dict[str, int](), record.start
    for index, end in enumerate(record.positions(), 1):
        for player in end.living:
            lasted[player], rounds[player] = index, end.round

    def standing(player: str) -> tuple[int, int]:
        team = end.team_of(player)
        is_ranked = player in end.winners or any(each in end.living for each in team)
        if is_ranked:
            return 0, min(map(end.ranking.index, team))
        return 1, -max(lasted.get(each, 0) for each in team)

    places: list[Json] = []
    for _, alike in groupby(sorted(end.ranking, key=standing), key=standing):
        place = len(places) + 1
        places += (
            {
                "player": each,
                "place": place,
                "out": None if each in end.living else rounds.get(each),
            }
            for each in alike
        )
    return places
