import json

import searchrisk as sr
from searchrisk.generate import generate_puzzle
from searchrisk.maps.synthetic import random_map
from tests.boards import row
from tests.web.clicks import board_labels, open_file, press, saved_file, territory

MARKUP = ["<img src=x onerror=alert(1)>", "</svg><script>alert(1)</script>", '"&amp;<i>']
TRICKY_NAMES = [*MARKUP, "__proto__", "constructor", "7"]


def remove(page, player):
    press(page, f"Remove {player}")
    page.get_by_label(f"Who plays {player}").wait_for(state="detached")


def start_duel(page, board):
    page.goto("/#play")
    open_file(page, "Open a map…", board)
    page.locator(".plot").first.wait_for()
    for player in ("yellow", "green"):
        remove(page, player)
    page.get_by_label("Who plays blue").select_option("Berserker")
    page.get_by_text("House rules").click()
    page.get_by_label("Round limit").fill("3")
    press(page, "Start the game")
    page.get_by_label("Pace of the bots").select_option("Instant bots")


def follow_hints_to_the_end(page):
    hint = page.locator(".advice:not([inert]) .best button")
    over = page.get_by_text("The game is over")
    hint.or_(over).wait_for()
    while not over.count():
        hint.dispatch_event("click")
        hint.or_(over).wait_for()


def test_a_game_is_played_to_its_end_across_a_reload_and_reviewed(page):
    start_duel(page, random_map(8, 1).to_dict())
    page.locator(".token.able").first.click()
    press(page, "Place")
    page.locator(".log li").wait_for()
    before = saved_file(page), board_labels(page), page.locator(".log").inner_text()
    page.reload()
    assert (saved_file(page), board_labels(page), page.locator(".log").inner_text()) == before
    press(page, "Hints")
    follow_hints_to_the_end(page)
    record = sr.Record.from_text(saved_file(page))
    assert record.end.phase == "over"
    assert record.seats == {"red": "human", "blue": "fuzzy:berserker"}
    assert [label.split(",")[0] for label in board_labels(page)] == [
        f"{name}: {held['owner']}" for name, held in record.end.territories.items()
    ]
    press(page, "Review the game")
    page.get_by_text(f"after {len(record.steps)} moves").first.wait_for()
    assert page.locator(".graph polyline").count() == 2


def test_people_claim_set_up_choose_capitals_and_roll_once(page):
    page.goto("/#play")
    open_file(page, "Open a map…", row("r1 b1 r1 b1 r1").map.to_dict())
    page.locator(".plot").first.wait_for()
    for player in ("yellow", "green"):
        remove(page, player)
    page.get_by_label("Who plays blue").select_option("A person")
    page.get_by_label("Start").select_option("We claim the territories")
    page.get_by_role("combobox", name="Rules").select_option("Capitals")
    press(page, "Start the game")
    while "to attack" not in page.locator(".headline:has(.player)").inner_text():
        page.locator(".token.able").first.press("Enter")
        if page.locator(".actions .primary").count():
            page.keyboard.press("Enter")
        page.locator(".token.able").first.wait_for()
    territory(page, "B").click()
    press(page, "Roll once")
    page.locator(".log li", has_text="destroyed").wait_for()
    record = sr.Record.from_text(saved_file(page))
    *_, before, after = record.positions()
    assert after.to_dict()["capitals"] == {"red": "A", "blue": "B"}
    assert sum(before.game.armies) - sum(after.game.armies) == 2


def test_a_bots_turn_is_shown_move_by_move_and_a_reload_rolls_nothing_again(page):
    page.goto("/#play")
    page.get_by_label("Who plays red").select_option("Berserker")
    page.get_by_text("Attacks wherever").wait_for()
    page.get_by_label("Who plays blue").select_option("A person")
    press(page, "Start the game")
    page.locator(".prompt", has_text="red: ").wait_for()
    record = saved_file(page)
    page.reload()
    page.locator(".headline", has_text="blue").wait_for()
    assert saved_file(page) == record


def test_names_that_hold_html_stay_text(page):
    ring = {name: [TRICKY_NAMES[n - 1], TRICKY_NAMES[n - 5]] for n, name in enumerate(TRICKY_NAMES)}
    board = {"continents": {MARKUP[0]: {"bonus": 1, "territories": TRICKY_NAMES}}, "borders": ring}
    page.goto("/#analyse")
    press(page, "Set up the position")
    open_file(page, "Open a map…", board)
    page.get_by_text("6 territories still to fill in").wait_for()
    assert board_labels(page) == TRICKY_NAMES
    page.get_by_label("Name of player 1").fill(MARKUP[1])
    page.keyboard.press("Enter")
    page.get_by_label(f"Add a card for {MARKUP[1]}").wait_for()
    press(page, "Deal at random")
    page.get_by_text("Best move:").wait_for()
    press(page, "Advice")
    territory(page, MARKUP[0]).hover()
    assert page.locator(".tip strong").first.inner_text() == MARKUP[0]
    assert MARKUP[1] in page.locator(".headline").inner_text()
    assert MARKUP[0] in page.locator(".key").inner_text()
    assert page.locator("main img, main script, main i").count() == 0

    start = sr.Position.new(MARKUP[:2], board, {"round_limit": 1}, seed=1)
    bots = {player: sr.make_bot("random") for player in start.players}
    steps = sr.play_game(start, bots, 1, keep_steps=True).steps
    record = sr.Record(start, {MARKUP[0]: MARKUP[2]}, steps)
    page.get_by_role("link", name="Review").click()
    open_file(page, "Open a record…", record.to_bytes().decode())
    assert MARKUP[2] in page.locator(".skill").inner_text()
    assert page.locator("main img, main script, main i").count() == 0


def test_a_puzzle_is_composed_and_another_is_graded_and_explained(page):
    puzzle = generate_puzzle(random_map(8, 1), seed=1, conquests=2)
    page.goto("/#puzzles")
    page.get_by_text("Find the best move").wait_for()
    assert json.loads(saved_file(page))["map"] == "classic"
    open_file(page, "Open…", puzzle.to_dict())
    page.locator(".plot").first.wait_for()
    for first, verdict in zip(puzzle.first_moves[1::-1], ("Your move", "The answer"), strict=True):
        territory(page, first.move["from"]).click()
        territory(page, first.move["to"]).click()
        press(page, "Attack")
        page.get_by_role("heading", name=verdict).wait_for()
        assert first.explanation in page.locator("aside").inner_text()
        if first.move != puzzle.answer:
            press(page, "Try again")


def test_a_puzzles_theme_and_level_are_chosen_and_a_placement_is_solved(page):
    page.goto("/#puzzles")
    page.get_by_label("Level").select_option("Easy")
    themes = page.get_by_label("Theme").locator("option").all_inner_texts()
    assert {"A kill", "A break", "Two stacks", "A placement"} < set(themes)
    page.get_by_label("Theme").select_option("A break")
    page.get_by_text("wants to break into it").wait_for()
    page.get_by_label("Theme").select_option("A placement")
    page.get_by_text("Which one territory should get").wait_for()
    puzzle = sr.Puzzle.from_dict(json.loads(saved_file(page)))
    assert page.locator(".token.goal").count() == len(puzzle.targets) > 0
    assert puzzle.position.to_place <= 5
    territory(page, puzzle.answer["territory"]).click()
    press(page, "Place")
    page.get_by_text("Right.").wait_for()
