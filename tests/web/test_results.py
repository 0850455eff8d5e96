"""The end of a game, a team's chance, and the grade of a try."""

import base64

import pytest

import searchrisk as sr
from searchrisk.records import Step
from searchrisk.web import reviews, thinking
from searchrisk.web.playing import games
from tests.boards import attack, row
from tests.web.clicks import button, choose_attack, open_position, press, sit_down

TEAMS = [["red", "green"], ["blue", "yellow"]]


def test_whoever_fell_first_is_ranked_last(page):
    players = ["red", "blue", "green"]
    sit_down(page, row("r90 b1 g1", players=players, phase="attack"), blue="random", green="random")
    choose_attack(page, "A", "B")
    press(page, "Attack")
    press(page, "Move in")
    page.get_by_text("Choose a territory to attack from").wait_for()
    choose_attack(page, "B", "C")
    press(page, "Attack")
    page.locator(".ranking").wait_for()
    assert page.locator(".ranking .player").all_inner_texts() == ["red", "green", "blue"]


def test_teammates_and_those_who_were_out_already_share_a_place(server):
    players = ["red", "blue", "green", "yellow", "pink"]
    start = row("r1 r1 r1 r9 y1", players=players, teams=[["red", "pink"]], phase="attack", round=7)
    steps = [{"move": attack("D", "E"), "result": {"from": 9, "to": 0}}]
    places = server.answer("final_places", start=start.to_dict(), steps=steps)
    assert [tuple(each.values()) for each in places] == [
        ("red", 1, None),
        ("pink", 1, None),
        ("yellow", 3, 7),
        ("blue", 4, None),
        ("green", 4, None),
    ]


def test_the_round_limit_is_shown_and_its_end_names_the_winner(page):
    last_turn = row("r5 b1 b1", rules={"round_limit": 4}, round=4, to_move="blue", phase="fortify")
    open_position(page, last_turn)
    page.locator(".headline", has_text="Round 4 of 4").wait_for()
    page.get_by_text("after round 4, the most territories win").wait_for()
    press(page, "End the turn")
    page.locator(".headline", has_text="blue wins on territories, at the round limit").wait_for()
    press(page, "Review")
    page.get_by_text("blue won on territories at the round limit").first.wait_for()


def test_a_teams_chance_is_shown_whole():
    position = row("g1 r30 b1 y1", teams=TEAMS, phase="attack")
    answer = thinking.glance(position.to_dict())
    red, blue, green, yellow = answer["chances"]
    assert (red + blue, red, blue) == pytest.approx((1, green, yellow))
    assert min(red, answer["turns"][0]["value"], answer["alternatives"][0]["value"]) > 0.9
    record = sr.Record(position, steps=[Step({"type": "end_attack"})]).to_bytes()
    review = reviews.review_game(record, progress=lambda done, total: None)
    assert review["chances"][0][0] + review["chances"][1][0] == pytest.approx(1)
    assert review["decisions"][0]["best_value"] > 0.9


@pytest.mark.parametrize(("margin", "cost", "is_fault"), [(0.2, 0.111, True), (0.2, 0.012, False)])
def test_no_margin_excuses_a_try_that_is_as_bad_as_the_fault(monkeypatch, margin, cost, is_fault):
    monkeypatch.setattr(reviews, "gap", lambda *_: (cost, margin))
    position = row("r9 b1 b1", phase="attack").to_dict()
    tried = reviews.try_move(position, {"type": "end_attack"}, attack("A", "B"), 0.971, 0.029)
    assert (tried["is_fault"], tried["value"]) == (is_fault, pytest.approx(0.971 - cost))


def test_a_try_is_valued_against_the_reviews_better_move():
    position = row("b1 r9 b1 b40", phase="attack", rules={"goal": {"territories": 2}}).to_dict()
    better = attack("B", "A")
    same = reviews.try_move(position, attack("B", "C"), better, 0.97, 0.3)
    worse = reviews.try_move(position, {"type": "end_attack"}, better, 0.97, 0.3)
    assert (same["is_fault"], same["value"]) == (False, pytest.approx(0.97, abs=0.005))
    assert (worse["is_fault"], worse["value"] < 0.9) == (True, True)


def test_a_person_who_is_put_out_is_told_and_the_bots_wait(page):
    position = row("r1 b90 g200", to_move="blue", phase="attack")
    sit_down(page, position, blue="fuzzy:berserker", green="random")
    page.get_by_label("Pace of the bots").select_option("Instant bots")
    page.get_by_text("You are out of the game.").wait_for()
    button(page, "Go on").wait_for()
    assert page.locator(".standings .out .fallen").inner_text() == "out"


def test_an_attack_on_a_partner_ends_the_truce_in_play_and_in_its_review(server):
    start = row("g9 r90 b1 b9", truces=[["red", "blue"], ["blue", "green"]], phase="attack")
    played = games.play(start.to_dict(), attack("B", "C"))
    assert played["position"]["truces"] == [["blue", "green"]]
    assert played["frames"][0]["text"].endswith("That ends their truce")
    record = games.write_record(start.to_dict(), {}, played["steps"])
    moment = server.answer("moment", content=base64.b64encode(record.encode()).decode(), step=1)
    asked = {"position": start.to_dict(), "move": attack("B", "C"), "result": {"from": 90, "to": 0}}
    for scene in (moment, server.answer("advance", **asked)["scene"]):
        assert scene["position"]["truces"] == [["blue", "green"]]
