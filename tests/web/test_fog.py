"""Under fog, nothing that the browser gets shows a hidden territory."""

import json

import pytest

import searchrisk as sr
from searchrisk.web.playing import games
from searchrisk.web.playing.frames import frame
from searchrisk.web.playing.sealing import seal
from tests.boards import attack, random_start, row
from tests.web.clicks import (
    board_labels,
    button,
    choose_attack,
    open_file,
    open_position,
    press,
    saved_file,
    shown_position,
    sit_down,
    territory,
    wait_for_holding,
)

FOG = {"fog": True}
SECRET = "7771"  # armies on a hidden territory


def overhear(page):
    replies = []
    page.on("response", lambda reply: "/api/" in reply.url and replies.append(reply))
    return replies


def holdings_in(data):
    """The names that a reply gives an owner or a move for."""
    if isinstance(data, list):
        return set().union(*map(holdings_in, data))
    if not isinstance(data, dict):
        return set()
    held = {name for name, value in data.items() if isinstance(value, dict) and "owner" in value}
    moved = {data[end] for end in ("from", "to", "territory") if end in data}
    return held | moved | holdings_in(list(data.values()))


def test_a_game_shows_only_my_view_until_the_fog_is_lifted(page):
    replies = overhear(page)
    start = row(f"r90 b1 b2 b3 b{SECRET} g1 g1 g40", rules=FOG, phase="fortify")
    sit_down(page, start, blue="fuzzy:berserker", green="fuzzy:berserker")
    page.get_by_label("Pace of the bots").select_option("Instant bots")
    assert page.locator(".token.fogged").count() == 6
    assert page.locator(".standings tr").nth(2).locator("td").all_inner_texts()[:3] == [
        "1+",
        "1+",
        "?",
    ]
    press(page, "End the turn")
    page.locator(".headline", has_text="Round 2").wait_for()
    assert "That puts green out" in page.locator(".log").inner_text()
    assert holdings_in([reply.json() for reply in replies]) == {"A", "B"}
    assert not {"C", "D", "E", "F", "G", "H"} & {*page.locator(".log").inner_text().split()}
    assert f":{SECRET}" not in page.evaluate("JSON.stringify(localStorage)")
    assert button(page, "Save").count() == 0
    page.goto("/#review=game")
    page.get_by_role("heading", name="Review a game").wait_for()
    assert button(page, "Review my game").count() == 0
    page.get_by_role("link", name="Play").click()
    page.on("dialog", lambda question: question.accept())
    press(page, "Lift the fog")
    record = sr.Record.from_text(saved_file(page))
    assert (record.start, record.end.round) == (start, 2)
    assert page.locator(".token.fogged").count() == 0
    assert "Take F from E" in page.locator(".log").inner_text()


def test_a_conquest_uncovers_its_neighbours_and_hints_get_the_view(page):
    asked = []
    page.on("request", lambda sent: sent.url.endswith("glance") and asked.append(sent.post_data))
    rules = FOG | {"show_totals": True}
    sit_down(page, row("r90 b1 b5 b3", rules=rules, phase="attack"), blue="random")
    assert page.locator(".standings tr").nth(2).locator("td").all_inner_texts()[:2] == ["3", "9"]
    press(page, "Hints")
    button(page, "Play it").wait_for()
    assert json.loads(asked[0])["position"]["hidden"] == ["C", "D"]
    choose_attack(page, "A", "B")
    press(page, "Attack")
    wait_for_holding(page, "C", "blue, 5 armies")
    wait_for_holding(page, "D", "hidden by fog")


def test_at_a_shared_screen_the_cover_hides_the_board_and_the_log(page):
    replies = overhear(page)
    sit_down(page, row("r5 g1 g1 g1 b6", rules=FOG, to_place=1), green="random")
    covered = [f"{name}: hidden by fog" for name in "ABCDE"]
    assert (board_labels(page), holdings_in([each.json() for each in replies])) == (covered, set())
    press(page, "I am red: show my board")
    wait_for_holding(page, "A", "red, 5 armies")
    territory(page, "A").click()
    press(page, "Stop attacking")
    press(page, "End the turn")
    for _ in range(2):
        button(page, "I am blue: show my board").wait_for()
        assert board_labels(page) == covered
        assert page.locator(".log li, .news p, .standings, .mark").count() == 0
        press(page, "I am blue: show my board")
        wait_for_holding(page, "E", "blue, 6 armies")
        assert board_labels(page)[:3] == covered[:3]
        assert page.locator(".log li").all_text_contents() == [
            "redEnd the turn",
            "redStop attacking",
        ]
        page.reload()


def test_a_view_is_entered_followed_and_reviewed(page):
    page.goto("/#odds")
    open_file(page, "Open…", row("r1 b1 b1 b1").map.to_dict())
    page.get_by_text("4 territories still to fill in").wait_for()
    names = page.get_by_label("Territory", exact=True)
    for name, typed in (("A", "r9 "), ("B", "b1 "), ("C", "? ")):
        names.select_option(name)
        page.keyboard.type(typed)
    page.get_by_label("All territories of yellow").fill("0")
    page.get_by_label("All armies of green").fill("12")
    page.get_by_label("Phase").select_option("Attack")
    page.get_by_label("Armies to place").and_(page.locator(":disabled")).wait_for()
    press(page, "Advice")
    totals = {"green": {"armies": 12}, "yellow": {"territories": 0, "armies": 0}}
    view = shown_position(page)
    assert (view.hidden, view.totals, view.living) == (["C", "D"], totals, ["red", "blue", "green"])
    choose_attack(page, "A", "B")
    press(page, "Attack")
    press(page, "Go on")
    press(page, "Move in")
    page.get_by_text("In sight, but still marked as hidden: C.").wait_for()
    press(page, "Fill them in")
    page.locator("[data-territory=C].chosen").wait_for()
    page.keyboard.type("g12 ")
    press(page, "Stop attacking")
    press(page, "End the turn")
    page.get_by_text("The fog hides the moves of").wait_for()
    assert button(page, "Play it").count() == 0
    press(page, "Review")
    page.get_by_role("heading", name="Skill and luck").wait_for()
    wait_for_holding(page, "D", "hidden by fog")
    page.get_by_role("link", name="Analyse").click()
    press(page, "On to the turn of red")
    page.get_by_text("Best move:").wait_for()
    assert (shown_position(page).to_move, shown_position(page).round) == ("red", 2)


def type_as_asked(page, answers):
    page.locator(".entry:focus").wait_for()
    while answers:
        name = page.locator(".token.chosen").get_attribute("data-territory")
        page.keyboard.type(f"{answers.pop(name)} ")


def test_filling_in_visits_only_what_is_in_sight(page):
    whole = row("b1 b1 r9 b1 b1 g1", rules=FOG, phase="attack").to_dict()
    open_position(
        page,
        sr.Position.from_dict(
            whole | {"territories": {"C": whole["territories"]["C"]}, "hidden": [*"ABDEF"]}
        ),
    )
    press(page, "Fill them in")
    type_as_asked(page, {"B": "b2", "D": "g4"})
    button(page, "Play it").wait_for()
    assert shown_position(page).hidden == ["A", "E", "F"]


def test_after_the_foes_turns_what_was_seen_is_asked_for_again_or_forgotten(page):
    seen = row("b3 r9 b4 b5 g1 g1", rules=FOG, to_move="blue").to_dict()
    del seen["territories"]["E"], seen["territories"]["F"], seen["to_place"]
    fields = {"viewer": "red", "hidden": ["E", "F"], "totals": {"green": {"armies": 2}}}
    open_position(page, sr.Position.from_dict(seen | fields))
    press(page, "On to the turn of red")
    page.get_by_text("Enter keeps that.").wait_for()
    type_as_asked(page, {"A": "", "B": "", "C": "7"})
    button(page, "Play it").wait_for()
    view = shown_position(page)
    assert [held["armies"] for held in view.territories.values()] == [3, 9, 7]
    assert (view.hidden, view.totals) == (["D", "E", "F"], {})


def test_a_kill_under_fog_is_entered_with_its_cards(page):
    whole = row("r9 b1 g1 g1 y1", rules=FOG, phase="attack", cards={"blue": 2, "yellow": 1})
    open_position(page, whole.seen_by("red"))
    page.locator(".token.able").wait_for()
    choose_attack(page, "A", "B")
    press(page, "Attack")
    press(page, "Go on")
    press(page, "Yes, blue is out")
    page.get_by_text("That puts blue out, and hands over 2 cards").wait_for()
    press(page, "Set up the position")
    page.get_by_label("yellow is out of the game").check()
    page.get_by_label("Remove card 1 of yellow").wait_for(state="detached")
    view = shown_position(page)
    assert (view.living, len(view.cards["red"])) == (["red", "green"], 2)


def test_a_whole_board_is_veiled_and_a_sheet_may_hide_territories(page):
    open_position(page, row("r9 b1 b2", rules=FOG))
    page.locator("[data-territory=C].unseen").wait_for()
    open_position(page, row("r8 b1 b2"))
    open_file(page, "Open…", "territory,owner,armies\nA,red,4\nB,blue,2\nC,?,?")
    wait_for_holding(page, "C", "hidden by fog")
    assert shown_position(page).rules.fog


@pytest.mark.parametrize(
    ("armies", "move", "left", "text"),
    [
        ("r1 b9 g3 g1", attack("B", "C"), (5, 0), "Attack somewhere in the fog from B: lost 4"),
        ("r1 g3 b9 g1", attack("C", "B"), (5, 0), "Take B from somewhere in the fog: destroyed 3"),
        ("r1 g1 b9 g3", attack("C", "D"), (5, 0), None),
        ("r1 b1 b9 g3", attack("C", "D"), (5, 0), "Win a battle in the fog. That puts green out"),
        ("r1 r3 b9 g1", attack("C", "B"), (5, 0), "Take B from C: lost 4, destroyed 3"),
    ],
)
def test_a_battle_is_told_as_far_as_it_is_seen(armies, move, left, text):
    before = row(armies, rules=FOG, to_move="blue", phase="attack")
    told = frame(before, move, before.replay(move, {"from": left[0], "to": left[1]}), "red")
    assert (told and told["text"]) == text


def test_a_cards_bonus_in_the_fog_goes_untold():
    hand = ["infantry:C", "cavalry", "artillery"]
    before = row("r1 b1 b1", rules=FOG, to_move="blue", cards={"blue": hand})
    move = {"type": "trade", "cards": hand, "bonus": "C"}
    told = frame(before, move, before.replay(move), "red")
    assert (told["text"].endswith("artillery for 4 armies"), told["move"]) == (True, {})


@pytest.mark.parametrize("seed", range(6))
def test_no_frame_of_any_game_names_what_the_viewer_never_saw(seed):
    position = random_start(seed, with_settings=True, fog=True, neutral_batch=0)
    viewer, kept, steps = position.players[0], seal(position), []
    start = kept
    while "sealed" in kept and len(steps) < 12:
        turn = games.bot_turn(kept, "fuzzy:berserker", viewer)
        record = sr.Record.from_text(games.write_record(kept, {}, turn["steps"]))
        seen = {name for view in record.views(viewer) for name in view.territories}
        unseen = set(position.map.territories) - seen - set(record.end.capitals.values())
        told = [each["text"] for each in turn["frames"] if not each["text"].startswith("Trade")]
        assert holdings_in(
            json.loads(json.dumps([turn["frames"], turn["scene"]["position"]]))
        ).isdisjoint(unseen)
        assert not [name for name in unseen for text in told if f" {name} " in f"{text} "]
        kept = turn["position"]
        steps += turn["steps"]
    assert sr.Record.from_text(games.write_record(start, {}, steps)).end == record.end


@pytest.mark.parametrize("sealed", ["", "?", "AAAA", 7])
def test_a_damaged_game_gets_a_message(server, sealed):
    kept = seal(row("r1 b1 b1", rules=FOG)) | {"sealed": sealed}
    assert "is damaged" in server.error("watch", position=kept)
