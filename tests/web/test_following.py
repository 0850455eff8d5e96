"""Analyse beside a real table: nothing that was entered is lost."""

import json

import pytest

import searchrisk as sr
from tests.boards import row
from tests.web.clicks import (
    FRONT,
    button,
    open_file,
    open_position,
    press,
    saved_file,
    shown_position,
    sit_down,
    territory,
    wait_for_holding,
)

UNDER_WAY = {
    "players": ["green", "red", "blue"],
    "to_move": "blue",
    "cards": {"blue": ["wild"], "red": 2},
    "sets_traded": 3,
    "round": 5,
}


def place_one(page, name, armies):
    territory(page, name).click(modifiers=["Shift"])
    wait_for_holding(page, name, f"red, {armies} armies")


def enter_battle(page, source, target, stack, defenders):
    territory(page, target).click()
    press(page, "Attack")
    page.get_by_label(f"Left on {source}").fill(str(stack))
    page.get_by_label(f"Left on {target}").fill(str(defenders))
    press(page, "Go on")


def test_other_tabs_leave_the_game_alone_and_a_reload_keeps_undo(page):
    open_position(page, row("r5 b1"))
    press(page, "Copy link")
    page.get_by_text("on your clipboard").wait_for()
    link = page.evaluate("navigator.clipboard.readText()")
    place_one(page, "A", 6)
    for address, armies in ((link, 6), ("/", 7)):
        other = page.context.new_page()
        other.goto(address)
        other.locator(".token.able").wait_for()
        place_one(other, "A", armies)
    other.goto(link)
    wait_for_holding(other, "A", "red, 5 armies")
    other.get_by_role("button", name="Round 1, red to move").first.click()
    wait_for_holding(other, "A", "red, 7 armies")
    page.reload()
    wait_for_holding(page, "A", "red, 6 armies")
    press(page, "Undo")
    wait_for_holding(page, "A", "red, 5 armies")


def test_the_board_that_an_earlier_version_kept_still_opens(page):
    page.goto("/#odds")
    kept = json.dumps(FRONT.to_dict())
    page.evaluate("(kept) => localStorage.setItem('searchrisk.1.analysis', kept)", kept)
    page.goto("about:blank")
    page.goto("/")
    assert shown_position(page) == FRONT


def test_naming_cards_replaces_the_unknown_ones(page):
    open_position(page, row("r5 b1", cards={"red": 4}))
    press(page, "Name the cards")
    for number in (1, 2, 3):
        page.get_by_label(f"Kind of card {number}").select_option("cavalry")
    page.get_by_label("Territory on card 2").select_option("A")
    press(page, "Done")
    button(page, "Trade for 4 armies, and 2 on A").wait_for()
    hand = ["cavalry", "cavalry", "cavalry:A", "unknown"]
    assert shown_position(page).to_dict()["cards"]["red"] == hand


def test_the_card_earned_is_asked_for_and_a_rival_trades_unknown_ones(page):
    open_position(page, row("r5 b1", phase="fortify", conquered=True, cards={"blue": 4}))
    press(page, "End the turn")
    page.get_by_text("Which card did red get?").wait_for()
    page.get_by_label("Kind of card 1").select_option("wild")
    press(page, "Name it")
    page.get_by_text("Which card did red get?").wait_for(state="detached")
    press(page, "Trade a set…")
    page.get_by_label("Territory on card 3").select_option("B")
    press(page, "Trade")
    wait_for_holding(page, "B", "blue, 3 armies")
    after = shown_position(page).to_dict()
    assert (after["cards"], after["to_place"]) == ({"red": ["wild"], "blue": 1}, 7)


def test_a_sheet_or_a_cleared_board_keeps_the_turn_and_the_cards(page):
    open_position(page, row("r5 b1 g1", **UNDER_WAY))
    later = row("r2 b7 g3", **UNDER_WAY)
    open_file(page, "Open…", later.to_sheet())
    page.get_by_text("stay as they were, and blue is to move").wait_for()
    wait_for_holding(page, "B", "blue, 7 armies")
    assert shown_position(page) == later
    press(page, "Set up the position")
    press(page, "Clear the board")
    page.get_by_text("3 territories still to fill in").wait_for()
    page.keyboard.type("r2 b7 g3 ")
    assert shown_position(page) == later
    open_file(page, "Open…", "territory,owner,armies\nA,Ann,1\nB,Bob,2\nC,Bob,3")
    page.get_by_text("start afresh, and Ann is to move").wait_for()


def test_one_army_may_move_in_after_one_die_and_the_game_is_reviewed(page):
    open_position(page, row("r12 b6 b9 b1", phase="attack"))
    enter_battle(page, "A", "B", 11, 3)
    wait_for_holding(page, "B", "blue, 3 armies")
    enter_battle(page, "A", "B", 9, 0)
    page.get_by_role("spinbutton", name="Armies").fill("1")
    press(page, "Move in")
    wait_for_holding(page, "B", "red, 1 army")
    press(page, "Review")
    page.get_by_label("Move", exact=True).press("End")
    page.get_by_role("heading", name="The end").wait_for()
    wait_for_holding(page, "A", "red, 8 armies")
    assert page.get_by_label("Whose faults").input_value() == "red"


def test_a_game_goes_on_once_the_server_is_back(page):
    # The dice are not seeded, so red must be too strong to be eliminated.
    sit_down(page, row("r90 b1 b9", phase="fortify"), blue="random")
    page.get_by_label("Pace of the bots").select_option("Instant bots")
    press(page, "Hints")
    for missed, act in (("bot_turn", "End the turn"), ("play", "Play it")):
        page.route(f"**/api/{{{missed},catalog}}", lambda route: route.abort())
        press(page, act)
        page.get_by_text("The server does not answer").wait_for()
        steps = page.locator(".log li").count()
        page.unroute_all()
        page.locator(".log li").nth(steps).wait_for()
        page.locator(".advice:not([inert]) .best").wait_for()
        assert page.locator("#notice").inner_text() == ""
    assert sr.Record.from_text(saved_file(page)).end.round == 2


def test_after_a_kill_unknown_cards_are_asked_for_as_on_the_command_line(page, server):
    open_position(page, row("r12 b1 g9", cards={"red": 2, "blue": 4}, phase="attack"))
    page.locator(".token.able").wait_for()
    enter_battle(page, "A", "B", 12, 0)
    press(page, "Move in")
    cause = "'red' holds 6 cards and must trade a set first."
    page.locator(".advice", has_text=cause).wait_for()
    assert button(page, "Play it").count() == page.locator(".token.able").count() == 0
    position = shown_position(page)
    assert cause in server.error("glance", position=position.to_dict())
    with pytest.raises(sr.InputError, match=cause):
        sr.best_move(position, nodes=100)
    press(page, "Trade a set…")
    press(page, "Trade")
    page.locator(".best", has_text="Place").wait_for()


def test_no_card_gets_into_two_hands(page, server):
    position = row("r5 b1", cards={"red": 3, "blue": ["cavalry:A"]})
    twice = "already holds the card of 'A', and the deck has only one"
    trade = {"type": "trade", "cards": ["cavalry:A", "cavalry", "cavalry"]}
    assert twice in server.error("advance", position=position.to_dict(), move=trade)
    ending = position.to_dict() | {"phase": "fortify", "conquered": True}
    assert twice in server.error(
        "advance", position=ending, move={"type": "end_turn"}, card="infantry:A"
    )
    with pytest.raises(sr.InputError, match=twice):
        sr.best_move(row("r5 b1", cards={"red": ["wild:A"], "blue": ["cavalry:A"]}), nodes=100)
    open_position(page, position)
    press(page, "Name the cards")
    page.get_by_label("Kind of card 1").select_option("cavalry")
    page.get_by_label("Territory on card 1").select_option("A")
    press(page, "Done")
    page.locator("#notice", has_text=twice).wait_for()
    press(page, "Set up the position")
    page.get_by_label("Kind of card 1 of red").select_option("infantry")
    page.locator("[aria-label='Territory on card 1 of red']:enabled").select_option("A")
    page.locator(".fault", has_text=f"Cards of blue: 'red' {twice}").first.wait_for()
