"""Single rolls, a chosen card bonus, and games with other dice."""

import pytest

import searchrisk as sr
from searchrisk.positions.attacks import attack_odds
from searchrisk.records import Step
from tests.boards import attack, conquer, row

HAND = {"red": ["infantry:A", "infantry:B", "infantry:C", "infantry:D"]}


def armies(position):
    return tuple(held["armies"] for held in position.territories.values())


def chances(position, move):
    return {armies(after)[:2]: chance for chance, after in position.outcomes(move)}


def trade(bonus, *cards):
    return {"type": "trade", "cards": list(cards or HAND["red"][:3]), "bonus": bonus}


@pytest.mark.parametrize(
    ("stack", "dice", "expected"),
    [
        (2, {}, {(2, 2): 55 / 216, (1, 3): 161 / 216}),
        (9, {"dice": 1, "defense_dice": 1}, {(9, 2): 15 / 36, (8, 3): 21 / 36}),
        (9, {"dice": 2}, {(9, 1): 295 / 1296, (8, 2): 420 / 1296, (7, 3): 581 / 1296}),
    ],
)
@pytest.mark.parametrize("rules", ["classic", {"balanced": True}])
def test_one_roll_has_true_dice_and_as_many_as_were_chosen(stack, dice, expected, rules):
    position = row(f"r{stack} b3", phase="attack", rules=rules)
    move = attack("A", "B", rolls=1, **dice)
    assert chances(position, move) == pytest.approx(expected)
    assert {armies(position.apply(move)) for _ in range(200)} == expected.keys()
    found = {(end[1] + 1, end[2]): end.chance for end in attack_odds(position, move).endings}
    assert found == pytest.approx(expected)
    with pytest.raises(sr.IllegalMoveError, match="no dice leave"):
        position.replay(move, {"from": stack, "to": 0})


def test_as_many_move_in_as_dice_were_rolled():
    move, result = attack("A", "B", rolls=1, dice=1), {"from": 9, "to": 0}
    assert row("r9 b1 b1", phase="attack").replay(move, result).occupy["min"] == 1
    position = row("r9 b1 b1", phase="attack", rules={"attack_dice": 4})
    assert conquer(position, "A", "B").occupy["min"] == 4


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"rolls": 2}, "rolls: it can only be 1"),
        ({"dice": 1}, 'dice: it goes with "rolls": 1'),
        ({"rolls": 1, "dice": 0}, "dice: must be from 1 to 4"),
        ({"rolls": 1, "dice": 3}, "A cannot roll that many dice"),
        ({"rolls": 1, "defense_dice": 2}, "B cannot roll that many dice"),
    ],
)
def test_an_impossible_roll_is_refused(more, message):
    with pytest.raises(sr.IllegalMoveError, match=message):
        row("r3 b1", phase="attack").apply(attack("A", "B", **more))


def test_the_bonus_goes_to_the_card_that_is_named():
    position = row("r1 r1 b1 r1", cards=HAND)
    assert armies(position.apply(trade("b"))) == (1, 3, 1, 1)
    assert armies(position.apply(trade("D", *["infantry"] * 3))) == (1, 1, 1, 3)
    assert armies(row("r1 r1 b1 r1", cards={"red": 3}).replay(trade("B"))) == (1, 3, 1, 1)
    for bonus, cause in ("C", "not the mover's"), ("D", "none of the three cards shows"):
        with pytest.raises(sr.IllegalMoveError, match=cause):
            position.apply(trade(bonus))
    with pytest.raises(sr.IllegalMoveError, match="no bonus now"):
        row("r1 r1 b1 r1", cards=HAND, card_bonus_taken=True).apply(trade("B"))


def test_a_record_holds_them_and_can_be_reviewed():
    steps = [
        Step(trade("B", "infantry:B", "infantry:A", "infantry:C")),
        Step({"type": "place", "territory": "B", "armies": 7}),
        Step(attack("B", "C", rolls=1, dice=2, defense_dice=1), {"from": 10, "to": 2}),
    ]
    record = sr.Record(row("r1 r1 b3 r1", cards=HAND), steps=steps)
    read = sr.Record.from_text(record.to_bytes().decode())
    assert (read.steps, armies(read.end)) == (steps, (1, 10, 2, 1))
    assert sr.describe_move(steps[2].move) == "Attack C from B, rolling once with 2 dice, against 1"
    assert sr.review(read, nodes=50).to_dict()


def test_a_bot_cannot_choose_the_defenders_dice():
    class Cheat(sr.Bot):
        def move(self, position):
            return attack("A", "B", rolls=1, defense_dice=1)

    bots = {"red": Cheat(), "blue": sr.make_bot("threshold")}
    game = sr.play_game(row("r9 b5", phase="attack"), bots, 1)
    assert "the defender's dice" in game.ending.forfeits[0].reason


def test_a_game_uses_the_dice_of_its_rules_and_of_a_capital():
    rules = {"goal": "capitals", "defense_bonus": [1], "capital_defense_dice": 4}
    position = row("b10 r11 b10", phase="attack", rules=rules, capitals={"red": "B", "blue": "C"})
    for target, dice in ("A", 2), ("C", 4):
        win = sr.odds(10, 10, defense_bonus=[1], defense_dice=dice).win
        ends = position.outcomes(attack("B", target))
        won = sum(p for p, after in ends if after.territories[target]["owner"] == "red")
        assert won == pytest.approx(win) == attack_odds(position, attack("B", target)).win


def test_the_search_counts_on_balanced_dice():
    def chance(rules):
        position = row("r21 b15", phase="attack", rules=rules)
        return sr.best_move(position, nodes=200).win_probability["red"]

    assert chance({"balanced": True}) > 0.999 > chance("classic")


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({"defense_bonus": [5]}, "the attacker is sure to lose an army"),
        ({"attack_dice": 1, "defense_dice": 4, "defense_bonus": [3]}, "over 100 armies for each"),
    ],
)
def test_dice_that_allow_no_game_are_refused(rules, cause):
    with pytest.raises(sr.InputError, match=f"^rules: .*{cause}"):
        sr.Position.new(rules=rules)
