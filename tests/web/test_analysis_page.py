from pathlib import Path

import searchrisk as sr
from searchrisk.maps import BUILT_IN
from searchrisk.maps.synthetic import random_map
from searchrisk.rules import DEAL_OPTIONS, OPTIONS, load_rules
from tests.web.clicks import (
    FRONT,
    board_labels,
    open_file,
    open_position,
    press,
    shown_position,
    territory,
    wait_for_holding,
)


def test_a_typed_position_gets_the_same_move_as_the_api_as_the_search_deepens(page):
    dealt = sr.Position.new(4, seed=7).to_dict()
    board = {field: dealt[field] for field in ("players", "territories")}
    position = sr.Position.from_dict(board | {"cards": {"red": ["wild"]}, "sets_traded": 2})
    page.goto("/")
    press(page, "Set up the position")
    press(page, "Clear the board")
    page.get_by_text("42 territories still to fill in").wait_for()
    for name in page.get_by_label("Territory", exact=True).locator("option").all_inner_texts():
        held = board["territories"][name]
        page.keyboard.insert_text(f"{held['owner'][0]}{held['armies']}")
        page.keyboard.press("Enter")
    page.get_by_text("Best move:").wait_for()
    page.get_by_label("Add a card for red").select_option("wild")
    page.get_by_label("Kind of card 1 of red").wait_for()
    page.get_by_label("Sets traded so far").fill("2")
    page.evaluate("window.mostNodes = 100000")
    press(page, "Advice")
    shown = page.locator(".advice:not([inert], [hidden], [data-budget='10000'])")
    budget, text = shown.evaluate(
        "advice => [Number(advice.dataset.budget), advice.querySelector('.best p').textContent]"
    )
    assert shown_position(page) == position
    page.close()
    assert text == sr.describe_move(sr.best_move(position, nodes=budget).move)


def test_each_way_to_play_the_turn_and_each_threat_is_told_and_drawn(page):
    position = sr.Position.load(Path(__file__).parents[2] / "examples/midgame.json")
    answer = sr.best_move(position, nodes=10_000)
    open_position(page, position)
    for index, turn in enumerate(answer.turns[:2]):
        page.locator(".turn").nth(index).click()
        figures = f"{turn['value']:.1%}± {turn['margin'] * 100:.1f}"
        assert page.locator(".turn[aria-pressed=true]").text_content() == turn["summary"] + figures
        marches = [move for move in turn["plan"] if "from" in move]
        assert page.locator(".mark:has(> path):not(.own)").count() == len(marches)
        assert page.locator(".plan li").count() == len(turn["plan"])
    assert page.locator(".threat").all_inner_texts() == [each["summary"] for each in answer.threats]
    threat = next(each for each in answer.threats if each["kind"].endswith("continent"))
    press(page, threat["summary"])
    continent = next(each for each in position.map.continents if each.name == threat["target"])
    assert page.locator(".land.threatened").count() == len(continent.territories)
    assert "cut short" not in page.locator(".advice").inner_text()


def test_a_search_that_was_cut_short_says_so(page, server):
    hasty = server.answer("analyse", position=FRONT.to_dict(), nodes=1)
    page.route("**/api/glance", lambda route: route.fulfill(json={"answer": hasty}))
    open_position(page, FRONT)
    assert "The search was cut short" in page.locator(".advice .thinking").inner_text()


def test_a_real_battle_is_entered_undone_and_shared_by_link(page):
    open_position(page, FRONT)
    territory(page, "Indonesia").click()
    territory(page, "Siam").hover()
    assert "56.8% to take it" in page.locator(".tip .odds").inner_text()
    territory(page, "Siam").click()
    press(page, "Attack")
    page.get_by_label("Left on Indonesia").fill("6")
    press(page, "Go on")
    page.get_by_role("spinbutton", name="Armies").fill("4")
    press(page, "Move in")
    wait_for_holding(page, "Siam", "red, 4 armies")
    after = shown_position(page)
    assert after.territories["Indonesia"]["armies"] == 2
    press(page, "Copy link")
    page.get_by_text("on your clipboard").wait_for()
    link = page.evaluate("navigator.clipboard.readText()")
    press(page, "Undo")
    press(page, "Undo")
    wait_for_holding(page, "Siam", "blue, 10 armies")
    page.evaluate("localStorage.clear()")
    page.goto("about:blank")
    page.goto(link)
    wait_for_holding(page, "Siam", "red, 4 armies")
    assert shown_position(page) == after


def test_clicks_paint_territories_and_a_reload_keeps_the_unfinished_board(page):
    page.goto("/")
    press(page, "Set up the position")
    press(page, "Clear the board")
    page.get_by_role("button", name="green g").click()
    territory(page, "Peru").click()
    territory(page, "Peru").click()
    territory(page, "Japan").click()
    page.keyboard.type("17 ")
    page.reload()
    page.get_by_text("40 territories still to fill in").wait_for()
    assert [label for label in board_labels(page) if ":" in label] == [
        "Peru: green, 2 armies",
        "Japan: green, 17 armies",
    ]


def test_every_rule_option_has_a_control_that_sets_it(page):
    open_position(page, FRONT)
    press(page, "Set up the position")
    page.get_by_text("House rules").click()
    page.get_by_label("Fog of war").check()
    page.get_by_label("Totals show through the fog").check()
    labels = page.locator(".card:has(details)").text_content()
    assert [name for name in OPTIONS if OPTIONS[name].title not in labels] == list(DEAL_OPTIONS)
    page.get_by_label("Fog of war").uncheck()
    page.get_by_label("Totals show through the fog").wait_for(state="detached")
    page.get_by_label("Card sets").select_option("Fixed")
    page.get_by_label("Goal").select_option("Territories…")
    for label, figure in (("Goal: territories", 40), ("pay: mixed", 12), ("Least income", 5)):
        page.get_by_label(label).fill(str(figure))
        page.get_by_label(label).blur()
    page.get_by_label("Five cards force a trade").uncheck()
    press(page, "Advice")
    page.get_by_text("Goal: hold 40 territories. Sets pay: infantry 4").wait_for()
    chosen = {"cards": "fixed", "goal": {"territories": 40}, "set_values": {"mixed": 12}}
    rules = load_rules(chosen | {"least_income": 5, "forced_trades": False})
    assert shown_position(page).rules == rules


def test_each_drawn_world_has_its_maps_borders_and_no_others(page):
    page.goto("/#odds")
    for name in BUILT_IN:
        touching, routes = page.evaluate(
            """async (map) => {
                const { tableFor } = await import("./board/table.js");
                const { drawAtlas } = await import("./board/atlas.js");
                const { touching, below } = drawAtlas(await tableFor({ map, players: [] }));
                return [touching, below.flat().filter((path) => path.matches(".sea-route")).length];
            }""",
            name,
        )
        listed = enumerate(sr.load_map(name).borders)
        borders = {(a, b) for a, ends in listed for b in ends if a < b}
        overland = set(map(tuple, touching))
        assert overland <= borders
        assert len(overland) + routes == len(borders)
        assert routes < 30


def test_armies_stay_legible_on_a_large_map_on_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 800})
    open_position(page, sr.Position.new(4, random_map(255, 1), seed=1))
    page.locator(".best p").wait_for()
    assert page.locator(".token").count() == 255
    assert page.locator(".token").first.bounding_box()["width"] >= 14
    assert page.evaluate("document.body.scrollWidth") == 390


def test_the_calculator_gives_a_chains_odds_and_chart(page):
    page.goto("/#odds")
    page.get_by_label("Armies on the attacking territory").fill("51")
    page.get_by_label("Defenders").fill("10 10, 10 10 10")
    page.locator(".figure", has_text="63.5%").wait_for()
    assert page.locator(".chain tr").count() == 5
    assert page.locator(".chart rect").count() > 10
    page.get_by_label("Ties go to").select_option("Attacker")
    page.get_by_label("Defense bonus").fill("1, 1")
    page.get_by_label("Defense bonus").blur()
    page.get_by_label("Attack dice").fill("2")
    page.get_by_label("Attack dice").blur()
    page.locator(".figure", has_text=f"{sr.odds(50, [10] * 5, attack_dice=2).win:.1%}").wait_for()


def test_a_search_that_ran_out_of_time_says_so_and_can_go_on_longer(page):
    page.goto("/#odds")
    page.evaluate(
        """() => {
            const send = window.fetch;
            window.fetch = async (url, options) => {
                if (!url.endsWith("analyse")) return send(url, options);
                const { position, nodes, is_longer } = JSON.parse(options.body);
                const body = JSON.stringify({ position });
                const glance = await send("api/glance", { ...options, body });
                const more = { budget: nodes, nodes: 77, time_limit: is_longer ? 60 : 10 };
                return Response.json({ answer: { ...(await glance.json()).answer, ...more } });
            };
        }"""
    )
    open_file(page, "Open…", FRONT.to_dict())
    page.get_by_text("77 positions, when its 10 s were up").wait_for()
    press(page, "Think longer")
    page.get_by_text("77 positions, when its 60 s were up").wait_for()
