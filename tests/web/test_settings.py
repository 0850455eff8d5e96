"""Teams, truces, portals, trenches, the neutral's set-up and outlines, in Play and Analyse."""

from pathlib import Path

import searchrisk as sr
from tests.boards import classic, row
from tests.web.clicks import (
    button,
    choose_attack,
    go_to,
    open_file,
    open_position,
    press,
    saved_file,
    shown_position,
    sit_down,
    territory,
    wait_for_holding,
)

TEAMS = [["red", "green"]]


def test_the_lobby_chooses_every_setting_and_a_seat_takes_its_sides_along(page):
    page.goto("/#play")
    page.get_by_label("Teammate of red").select_option("yellow")
    page.get_by_label("Add a truce").select_option("green and yellow")
    button(page, "Remove green and yellow as a truce").wait_for()
    press(page, "Remove blue")
    button(page, "Remove blue and green as a truce").wait_for()
    for setting in ("Fog of war", "Totals show through the fog", "Trench warfare"):
        page.get_by_label(setting).check()
    page.get_by_label("Portals").fill("3")
    press(page, "Start the game")
    page.locator(".token.able").first.wait_for()
    assert page.locator(".emblem .portal").count() == 3
    assert page.locator(".emblem .team").count() == 28
    page.on("dialog", lambda question: question.accept())
    press(page, "Lift the fog")
    start = sr.Record.from_text(saved_file(page)).start
    assert (start.teams, start.truces, len(start.portals)) == (TEAMS, [["blue", "green"]], 3)
    assert (start.rules.fog, start.rules.show_totals, start.rules.trench) == (True,) * 3


def test_teammates_share_armies_and_win_as_a_team(page):
    sit_down(page, row("g1 r90 b1", teams=TEAMS), blue="random", green="random")
    territory(page, "A").click()
    press(page, "Place")
    wait_for_holding(page, "A", "green, 4 armies, team A")
    choose_attack(page, "B", "C")
    press(page, "Attack")
    page.locator(".headline", has_text="red and green win as a team").wait_for()
    page.locator(".ranking").wait_for()
    assert page.locator(".ranking li").all_text_contents() == [
        "red",
        "green",
        "blue out in round 1",
    ]


def test_a_mission_to_destroy_a_teammate_shows_as_territories(page):
    fields = {"rules": "missions", "missions": {"red": {"destroy": "green"}}, "teams": TEAMS}
    position = classic("b2", {"Asia": "r3", "Peru": "g1"}, ["red", "blue", "green"], **fields)
    sit_down(page, position, blue="random", green="random")
    page.get_by_text("Mission: Hold 24 territories, as green is a teammate").wait_for()


def test_an_attack_goes_through_a_portal_and_a_trench_stops_the_next(page):
    fields = {"portals": ["A", "D"], "rules": {"trench": True}, "phase": "attack"}
    sit_down(page, row("r90 b1 b1 b1", **fields), blue="random")
    territory(page, "A").hover()
    assert page.locator("[data-territory=D].near").count() == 1
    choose_attack(page, "A", "D")
    press(page, "Attack")
    page.get_by_role("spinbutton", name="Armies").fill("40")
    press(page, "Move in")
    wait_for_holding(page, "D", "red, 40 armies, a portal, just taken, so it cannot attack")
    page.keyboard.press("Escape")
    assert [each.get_attribute("data-territory") for each in page.locator(".token.able").all()] == [
        "A"
    ]


def test_a_player_places_the_neutrals_armies(page):
    page.goto("/#play")
    page.get_by_role("combobox", name="Rules").select_option("Two players and a neutral")
    page.get_by_label("Who plays green").wait_for(state="detached")
    page.get_by_label("Start").select_option("Dealt, and we place our armies")
    page.get_by_text("House rules").click()
    page.get_by_label("Neutral armies a set-up turn").fill("1")
    page.get_by_label(sr.rules.OPTIONS["setup_batch"].title, exact=True).fill("1")
    press(page, "Start the game")
    page.locator(".token.able").first.press("Enter")
    page.get_by_text("Place 1 army for neutral:").wait_for()
    assert ": neutral, 1 army" in page.locator(".token.able").first.get_attribute("aria-label")
    page.locator(".token.able").first.press("Enter")
    page.locator(".log li", has_text="for neutral").wait_for()


def test_sides_portals_and_conquests_are_entered_and_follow_a_new_name(page):
    open_position(page, row("r9 r2 b1 g1 y1", phase="attack"))
    press(page, "Set up the position")
    page.get_by_label("Trench warfare").check()
    page.get_by_label("Teammate of green").select_option("red")
    wait_for_holding(page, "D", "green, 1 army, team A")
    for noun, item in (
        ("a portal", "A"),
        ("a portal", "E"),
        ("a truce", "red and blue"),
        ("a conquest of this turn", "B"),
    ):
        page.get_by_label(f"Add {noun}").select_option(item)
        button(page, f"Remove {item} as {noun}").wait_for()
    page.get_by_label("Name of player 1").fill("Ann")
    page.keyboard.press("Enter")
    page.get_by_label("Teammate of Ann").wait_for()
    entered = shown_position(page)
    assert (entered.teams, entered.truces) == ([["Ann", "green"]], [["Ann", "blue"]])
    assert (entered.portals, entered.taken) == (["A", "E"], ["B"])
    page.get_by_label("To move").select_option("blue")
    page.get_by_label("Teammate of Ann").select_option("Nobody")
    wait_for_holding(page, "D", "green, 1 army")
    assert (shown_position(page).teams, shown_position(page).taken) == ([], [])


def test_whose_armies_are_in_hand_is_entered(page):
    rules = {"setup_batch": 2, "neutral_batch": 1}
    open_position(
        page, row("r2 b1 n1", neutral=["neutral"], rules=rules, phase="setup", to_place=1)
    )
    press(page, "Set up the position")
    page.get_by_label("Placing for").select_option("neutral")
    press(page, "Advice")
    page.get_by_text("Place 1 army for neutral:").wait_for()
    assert shown_position(page).place_for == "neutral"


def test_what_breaking_a_truce_would_do_is_told(page):
    position = row("r9 b1 g5", truces=[["red", "blue"]])
    (truce,) = sr.best_move(position, nodes=10_000).truces
    open_position(page, position)
    assert page.locator(".truce").inner_text() == truce["summary"]
    assert "Truces: red and blue." in page.locator(".players").inner_text()


def test_a_lux_maps_outlines_are_drawn_and_take_clicks(page):
    page.goto("/#odds")
    open_file(page, "Open…", (Path(__file__).parents[1] / "maps/isles.luxb").read_text())
    page.get_by_text("4 territories still to fill in").wait_for()
    assert page.locator(".region").count() == 4
    page.locator("path.plot").nth(2).click(position={"x": 20, "y": 20})
    page.locator("[data-territory=Reef].chosen").wait_for()


def test_a_preset_keeps_my_own_options_and_names_those_that_it_replaces(page):
    own = {"fog": True, "round_limit": 20, "fortify": "none"}
    open_position(page, row("r5 b1 b1", rules=own))
    press(page, "Set up the position")
    page.get_by_role("combobox", name="Rules").select_option("Online")
    page.get_by_text("Online replaces your choice of “Fortify”.").wait_for()
    page.get_by_text("Best move:").wait_for()
    assert shown_position(page).rules.to_json() == {
        "preset": "online",
        "round_limit": 20,
        "fog": True,
    }
    go_to(page, "Play")
    page.get_by_label("Fog of war").check()
    page.get_by_role("combobox", name="Rules").select_option("Two players and a neutral")
    page.get_by_label("Who plays green").wait_for(state="detached")
    assert page.get_by_label("Fog of war").is_checked()


def test_a_star_is_explained_as_a_capital(page):
    open_position(page, row("r5 b2", rules="capitals", capitals={"red": "A", "blue": "B"}))
    wait_for_holding(page, "B", "blue, 2 armies, the capital of blue")
    page.get_by_text("The stars mark the capitals: red's A and blue's B.").wait_for()
