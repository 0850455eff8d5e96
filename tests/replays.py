"""Writes games of our own as other sites' files."""

import itertools

import searchrisk as sr

CARDS = {"infantry": "A", "cavalry": "B", "artillery": "C", "wild": "Wild"}
MODES = {
    "world": "WorldDomination",
    "capitals": "CapitalConquest",
    "territories": "RapidPercentage",
}


def played(start, seed, bot="fuzzy:hunter"):
    bots = {name: sr.make_bot(bot) for name in start.players}
    return sr.Record(start, steps=sr.play_game(start, bots, seed, keep_steps=True).steps)


def turns_of(record):
    """For each turn, its steps with the positions before and after them."""
    by_turn = itertools.groupby(record.events(), lambda event: (event[0].round, event[0].to_move))
    return [list(events) for _, events in by_turn]


def as_replay(record, chance=None, map_name="Classic"):
    """With `chance`, a third of the changes are merged into the next, as the recorder does."""
    start, rounds = record.start, {}
    ids = {name: seat for seat, name in enumerate(start.players, 1)}

    def state(position):
        return {
            name: {
                "ownedBy": ids[held["owner"]],
                "isCapital": name in position.capitals.values(),
                "isActivePortal": name in position.portals,
                "units": held["armies"],
            }
            for name, held in position.territories.items()
        }

    def letters(cards):
        return [CARDS[card.partition(":")[0]] for card in cards]

    for events in turns_of(record):
        first, last = events[0][0], events[-1][2]
        shown, snapshots = state(first), []
        for before, step, after in events:
            if step.move["type"] == "trade":
                snapshots.append({"type": "cards_traded", "cards": letters(step.move["cards"])})
            is_merged = after is not last and chance and chance.random() < 1 / 3
            now = state(after)
            if after.phase != "occupy" and not is_merged and now != shown:
                changes = {name: held for name, held in now.items() if held != shown[name]}
                snapshots.append({"type": "territory", "territories": changes})
                shown = now
            if len(after.living) < len(before.living):
                snapshots.append({"type": "player_killed"})
        allies = {ids[a]: [ids[b]] for a, b in first.truces}
        fresh = {"mapState": state(first), "alliances": allies, "playerTurns": {}}
        rounds.setdefault(str(first.round), fresh)["playerTurns"][str(ids[first.to_move])] = {
            "income": first.to_place,
            "cardsAtTurnStart": letters(first.cards[first.to_move]),
            "snapshots": snapshots,
            "cardsAfterTurn": letters(last.cards[first.to_move]),
        }
    rules = start.rules
    cards = "Fixed" if rules.cards == "fixed" else "Progressive"
    return {
        "gameInfo": {
            "map": map_name,
            "gameMode": MODES[rules.goal_kind],
            "cardType": cards + "PerPlayer" * (rules.sets_rise == "apart"),
            "dice": "BalancedBlitz" if rules.balanced else "TrueRandom",
            "fog": rules.fog,
        },
        "players": {str(n): {"name": name, "userId": 424242} for name, n in ids.items()},
        "continents": {each.name: each.bonus for each in start.map.continents},
        "blizzards": start.to_dict().get("blizzards", []),
        "roundInfo": rounds,
    }


def warfish_files():
    """Ann takes B, and then leaves Bo's last army alone, with six beside it."""

    def wrapped(**parts):
        return {"_content": parts}

    names = dict(enumerate("ABC", 1))
    places = [{"id": str(n), "name": name, "x": str(50 * n), "y": "9"} for n, name in names.items()]
    borders = [{"a": str(a), "b": str(b)} for a, b in ((1, 2), (2, 1), (2, 3), (3, 2))]
    details = wrapped(
        rules={"cardscale": "4,6", "numtransfers": "2"},
        map=wrapped(territory=places),
        board=wrapped(border=borders),
        continents=wrapped(continent=[{"name": "Row", "units": "0", "cids": "1,2,3"}]),
    )
    log = (
        "a=t s=0 cid=1|a=t s=1 cid=2|a=t s=1 cid=3|a=p s=0 cid=1 num=3|a=z s=0 num=3|"
        "a=p s=0 cid=1 num=3|a=a s=0 fcid=1 tcid=2 ad=6,2,1 dd=5 al=0 dl=1|a=c s=0 cid=2|"
        "a=f s=0 fcid=1 tcid=2 num=3|a=g s=0 clist=3|a=z s=1 num=3|a=p s=1 cid=3 num=3"
    )
    events = [dict(pair.split("=") for pair in event.split()) for event in log.split("|")]
    players = [{"id": "0", "name": "<b>Ann", "profileid": "424242"}, {"id": "1", "name": "Bo"}]
    return {
        "getHistory.json": wrapped(movelog=wrapped(m=events)),
        "getDetails.json": details,
        "getState.json": wrapped(players=wrapped(player=players)),
    }
