"""Play: what it keeps secret, and what it tells."""

from pathlib import Path

import pytest

import searchrisk as sr
from tests.boards import classic, row
from tests.web.clicks import (
    board_labels,
    button,
    choose_attack,
    go_to,
    press,
    saved_file,
    sit_down,
    territory,
    wait_for_holding,
)


def shown_text(page):
    return page.locator("main").text_content()


def test_the_next_persons_hand_mission_trades_and_hints_stay_covered(page):
    secrets = {
        "cards": {"red": ["wild"], "blue": ["cavalry"] * 3},
        "missions": {"red": {"territories": 30}, "blue": {"territories": 41}},
    }
    sit_down(page, classic("b2", {"Asia": "r3"}, rules="missions", phase="fortify", **secrets))
    press(page, "Hints")
    press(page, "I am red: show my hand")
    button(page, "Play it").wait_for()
    assert "wild" in shown_text(page)
    press(page, "End the turn")
    button(page, "I am blue: show my hand").wait_for()
    for secret in ("wild", "Hold 30", "cavalry", "Hold 41", "Trade", "Play it", "%"):
        assert secret not in shown_text(page)
    assert page.locator(".mark").count() == page.locator(".threatened").count() == 0
    press(page, "I am blue: show my hand")
    button(page, "Play it").wait_for()
    assert all(secret in shown_text(page) for secret in ("cavalry", "Hold 41", "Trade for"))
    page.reload()
    button(page, "I am blue: show my hand").wait_for()
    assert "cavalry" not in shown_text(page)


@pytest.mark.parametrize("victim", ["red", "green"])
def test_a_mission_to_destroy_oneself_or_the_fallen_shows_as_territories(page, victim):
    missions = {"red": {"destroy": victim}}
    players = ["red", "blue", "green"]
    position = classic("b2", {"Asia": "r3"}, players, rules="missions", missions=missions)
    sit_down(page, position, blue="random", green="random")
    assert "Mission: Hold 24 territories" in shown_text(page)
    assert "Destroy" not in shown_text(page)


def test_a_move_can_be_taken_back_until_dice_are_thrown(page):
    sit_down(page, row("r5 r9 b30"), blue="random")
    assert button(page, "Take back").is_disabled()
    territory(page, "A").click()
    press(page, "Place")
    wait_for_holding(page, "A", "red, 8 armies")
    page.reload()
    press(page, "Take back")
    wait_for_holding(page, "A", "red, 5 armies")
    assert sr.Record.from_text(saved_file(page)).steps == []
    territory(page, "B").click()
    press(page, "Place")
    choose_attack(page, "B", "C")
    press(page, "Roll once")
    page.locator(".news", has_text="destroyed").wait_for()
    assert button(page, "Take back").is_disabled()


def test_the_best_trade_is_offered_and_its_pay_is_told(page):
    hand = ["wild", "infantry", "cavalry:A", "artillery", "infantry:C", "cavalry", "artillery:D"]
    sit_down(page, row("r1 r1 b1 b1", cards={"red": hand}, sets_traded=2), blue="random")
    assert "Goal: put every rival out. The next set pays 8 armies." in shown_text(page)
    assert page.get_by_role("button", name="Trade").count() == 1
    assert page.get_by_label("The set to trade").locator("option").count() > 10
    press(page, "Trade for 8 armies, and 2 on A")
    page.locator(".news", has_text="for 8 armies, and 2 more on A").wait_for()
    assert "The next set pays 10 armies" in shown_text(page)
    assert page.locator(".chip", has_text="wild").count() == 1


def test_a_kill_is_told_with_its_cards_and_the_end_with_ranks_and_missions(page):
    missions = {"red": {"destroy": "green"}, "blue": {"territories": 4}}
    fields = {"rules": "missions", "missions": missions, "cards": {"green": 2}, "phase": "attack"}
    sit_down(page, row("g1 r90 b1 b1 b1 b1 b1", **fields), blue="random", green="random")
    choose_attack(page, "B", "A")
    press(page, "Attack")
    told = "destroyed 1. That puts green out, and hands over 2 cards"
    page.locator(".news", has_text=told).wait_for()
    page.locator(".ranking").wait_for()
    assert page.locator(".ranking li").all_text_contents() == [
        "redMission: Destroy green",
        "blueMission: Hold 4 territories",
        "green out in round 1",
    ]


def test_hints_tell_and_draw_the_ways_to_play_the_turn_and_the_threats(page):
    position = sr.Position.load(Path(__file__).parents[2] / "examples/midgame.json")
    answer = sr.best_move(position, nodes=10_000)
    sit_down(page, position, **dict.fromkeys(set(position.players) - {"red"}, "random"))
    press(page, "Hints")
    assert answer.turns[0]["summary"] in page.locator(".turn").first.inner_text()
    assert "±" in page.locator(".turn").first.inner_text()
    assert page.locator(".threat").all_inner_texts() == [each["summary"] for each in answer.threats]
    assert page.locator(".mark").count() > 0


def test_pause_holds_a_bots_turn_where_it_is(page):
    page.clock.install()
    sit_down(page, row("r40 b1 b1 b1 b1 b1 b1 b90"), red="fuzzy:berserker")
    page.locator(".prompt", has_text="red: ").wait_for()
    press(page, "Pause")
    paused = board_labels(page)
    page.clock.run_for(60_000)
    assert board_labels(page) == paused
    assert "G: blue, 1 army" in paused
    page.get_by_label("Pace of the bots").select_option("Instant bots")
    press(page, "Go on")
    page.locator(".headline", has_text="blue").wait_for()
    assert board_labels(page) != paused


def test_at_a_shared_screen_a_record_waits_until_all_hands_are_shown(page):
    missions = {"red": {"territories": 30}, "blue": {"territories": 41}}
    sit_down(
        page, classic("b2", {"Asia": "r3"}, rules="missions", missions=missions, phase="fortify")
    )
    press(page, "End the turn")
    button(page, "I am blue: show my hand").wait_for()
    assert button(page, "Save").count() == 0
    page.goto("/#review=game")
    page.get_by_text("its review waits until they are shown").wait_for()
    assert button(page, "Review my game").count() == 0
    go_to(page, "Play")
    page.on("dialog", lambda question: question.accept())
    press(page, "Show all hands")
    for mission in ("Hold 30", "Hold 41"):
        page.get_by_text(mission).wait_for()
    assert sr.Record.from_text(saved_file(page)).start.missions == missions


def test_nobody_takes_back_the_finished_turn_of_another(page):
    sit_down(page, row("r5 b5", phase="attack"))
    press(page, "Stop attacking")
    button(page, "End the turn").wait_for()
    assert not button(page, "Take back").is_disabled()
    press(page, "End the turn")
    page.locator(".headline", has_text="blue").wait_for()
    assert button(page, "Take back").is_disabled()
