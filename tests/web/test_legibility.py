"""Names, small screens, the keyboard and screen readers."""

import itertools

import pytest

import searchrisk as sr
from searchrisk.generate import generate_puzzle
from searchrisk.maps.synthetic import random_map
from tests.boards import row
from tests.web.clicks import (
    FRONT,
    PHONE,
    choose_attack,
    open_file,
    open_position,
    open_review,
    overlap,
    press,
    sit_down,
    territory,
)


def boxes(page, selector):
    return page.locator(selector).evaluate_all(
        "all => all.map((each) => each.getBoundingClientRect().toJSON())"
    )


def is_in_sight(page, selector):
    page.locator(selector).first.wait_for()
    box = boxes(page, selector)[0]
    return box["y"] >= 0 and box["y"] + box["height"] <= page.viewport_size["height"]


@pytest.mark.parametrize(
    ("size", "board", "fewest"), [(None, random_map(120, 1), 100), (PHONE, "classic", 42)]
)
def test_names_show_unzoomed_and_always_for_the_advised_move(page, size, board, fewest):
    page.set_viewport_size(size or page.viewport_size)
    dealt = sr.Position.new(3, board, seed=1).to_dict()
    open_position(page, sr.Position.from_dict(dealt))
    advised = page.locator(".best p").inner_text()
    names = page.locator(".name[visibility=visible]")
    assert names.count() >= fewest
    assert any(
        line.split()[-1].rstrip(".") in advised
        for line in names.locator("tspan").all_text_contents()
    )
    assert min(box["height"] for box in boxes(page, ".name[visibility=visible]")) >= 10
    assert page.locator(".mark > path ~ .name, .names ~ .marks .mark > path").count() == 0


MISPLACED_NAMES = """async (name) => {
    const { Board } = await import("/board/board.js");
    const { tableFor } = await import("/board/table.js");
    const [board, table] = [new Board(), await tableFor({ map: name, players: [] })];
    document.querySelector("main").replaceChildren(board.element);
    board.show(table, { territories: {} });
    const boxes = (all) =>
        [...board.element.querySelectorAll(all)].map((each) => each.getBoundingClientRect());
    const middle = ({ x, y, width, height }) => [x + width / 2, y + height / 2];
    const apart = (a, b) => Math.hypot(...middle(a).map((at, axis) => at - middle(b)[axis]));
    const isOn = ([x, y], box) =>
        Math.abs(x - middle(box)[0]) < box.width / 2 && Math.abs(y - middle(box)[1]) < 4;
    const faults = [];
    for (const [source, targets] of table.borders.entries()) {
        for (const target of targets) {
            const [from, to] = [source, target].map((index) => table.territories[index]);
            board.mark("moves", [{ kind: "best", move: { type: "attack", from, to } }]);
            const [names, tokens, arrows] = [".name", ".token path", ".mark > path"].map(boxes);
            board.element.querySelectorAll(".name").forEach((text, at) => {
                const box = names[at];
                const isOver = (token) =>
                    Math.abs(middle(token)[0] - middle(box)[0]) < box.width / 2
                    && apart(token, box) < Math.min(apart(tokens[at], box) - 2, 20);
                const fault = (text.getAttribute("visibility") === "hidden" && "missing")
                    || (tokens.some(isOver) && "by another token")
                    || (arrows.some((arrow) => isOn(middle(arrow), box)) && "on the arrow");
                if (fault) faults.push(`${from} to ${to}: ${table.territories[at]} is ${fault}`);
            });
        }
    }
    return faults;
}"""


@pytest.mark.parametrize("board", ["classic", "risiko"])
def test_on_a_phone_every_name_stands_by_its_token_and_off_the_arrow_of_any_attack(page, board):
    page.set_viewport_size(PHONE)
    page.goto("/#odds")
    assert page.evaluate(MISPLACED_NAMES, board) == []


@pytest.mark.parametrize("size", [None, PHONE])
def test_a_tall_crowded_map_names_all_in_play_and_review_and_cuts_no_name_alike(page, size):
    names = [f"British Columbia {side}" for side in "ABCDEFGHIJKLMNOPQRST"]
    board = {
        "continents": {"All": {"bonus": 1, "territories": names}},
        "borders": {name: names[n - 1 : n] + names[n + 1 : n + 2] for n, name in enumerate(names)},
        "coordinates": {name: [n % 3, n * n / 20] for n, name in enumerate(names)},
    }
    position = sr.Position.new(2, board, seed=1)
    page.set_viewport_size(size or page.viewport_size)

    def shown():
        page.locator(".name tspan").first.wait_for()
        written = page.locator(".name[visibility=visible]").all_text_contents()
        return {text.replace(" ", "") for text in written}

    sit_down(page, position, blue="random")
    assert shown() == {name.replace(" ", "") for name in names}
    zoom = boxes(page, ".zoom")[0]
    assert not any(overlap(zoom, token) for token in boxes(page, ".token"))
    open_file(page, "Open…", sr.Record(position).to_bytes().decode())
    page.get_by_role("heading", name="The end").wait_for()
    assert len(shown()) == len(names)


def test_the_better_moves_mark_stands_beside_the_played_ones(page):
    open_position(page, FRONT)
    page.evaluate(
        """async () => {
            const { Board } = await import("./board/board.js");
            const { tableFor } = await import("./board/table.js");
            const board = new Board();
            document.querySelector("main").replaceChildren(board.element);
            board.show(await tableFor({ map: "classic", players: [] }), { territories: {} });
            board.mark("moves", ["own", "best"].flatMap((kind, more) => [
                { kind, move: { type: "place", territory: "Siam", armies: 2 + more } },
                { kind, move: { type: "fortify", from: "Alaska", to: "Northwest Territory" } },
            ]));
        }"""
    )
    shape = "({ x, y, width, height }) => ({ x, y, width, height })"  # without its white edge
    for marks in (".place:has(.badge)", ".fortify > path"):
        found = f"(all) => all.map((each) => each.getBBox()).map({shape})"
        assert not overlap(*page.locator(marks).evaluate_all(found))


def test_on_a_phone_results_are_in_sight_and_nothing_is_cut_off(page):
    page.set_viewport_size(PHONE)
    open_position(page, FRONT)
    assert is_in_sight(page, ".best")
    page.get_by_role("link", name="Odds").click()
    assert is_in_sight(page, ".figure")
    open_review(page)
    assert is_in_sight(page, ".verdict.better")
    page.get_by_label("Whose faults").select_option("Everyone")
    assert min(box["height"] for box in boxes(page, ".graph text")) >= 12
    assert max(box["right"] for box in boxes(page, ".skill td, header *")) <= PHONE["width"]
    assert not any(itertools.starmap(overlap, itertools.combinations(boxes(page, ".flag text"), 2)))
    assert page.evaluate("document.body.scrollWidth") == PHONE["width"]


def test_the_board_is_one_stop_for_tab_and_arrows_move_within_it(page):
    open_position(page, FRONT)
    assert page.locator(".token[tabindex='0']").count() == 1
    territory(page, "Siam").focus()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.get_by_text("From Indonesia:").wait_for()
    page.keyboard.press("Tab")
    assert page.locator(".token:focus").count() == 0


def test_a_puzzle_is_played_by_keyboard_and_its_results_are_announced(page):
    puzzle = generate_puzzle(random_map(8, 1), seed=1, conquests=2)
    page.goto("/#odds")
    open_file(page, "Open…", puzzle.to_dict())
    page.locator(".token.able").first.wait_for()
    ends = (("Your move", "Try again"), ("Right.", "Next puzzle"))
    for first, (told, offered) in zip(puzzle.first_moves[1::-1], ends, strict=True):
        for end in ("from", "to"):
            territory(page, first.move[end]).press("Enter")
        page.keyboard.press("Enter")
        page.locator("[role=status]", has_text=told).wait_for()
        page.locator("button:focus", has_text=offered).wait_for()
        if offered == "Try again":
            page.keyboard.press("Enter")
            page.locator(".token:focus").wait_for()


def test_the_keyboard_stays_on_play_it_from_move_to_move(page):
    open_position(page, row("r5 b30"))
    page.locator(".advice:not([inert]) .best button").press("Enter")
    page.locator(".headline", has_text="to attack").wait_for()
    page.locator(".advice:not([inert]) .best button:focus").wait_for()


def test_axe_finds_no_serious_fault_in_any_view(page, axe):
    page.add_init_script(axe)
    faults = []

    def check(ready):
        page.locator(ready).first.wait_for()
        faults.extend(
            (ready, found["id"], [node["html"][:100] for node in found["nodes"][:3]])
            for found in page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
            if found["impact"] in ("serious", "critical")
        )

    settings = {
        "rules": {"fog": True, "trench": True},
        "teams": [["red", "green"]],
        "truces": [["red", "blue"]],
        "portals": ["A", "C"],
    }
    cards = {"red": ["wild", "unknown"]}
    position = row("r9 b3 g1 b1 b1", cards=cards, phase="attack", **settings)
    open_position(page, position)
    choose_attack(page, "A", "B")
    press(page, "Attack")
    check(".likely button")
    press(page, "Set up the position")
    check(".seat")
    page.get_by_role("link", name="Odds").click()
    check(".figure")
    page.get_by_role("link", name="Play").click()
    check(".lobby .seat")
    sit_down(page, position)
    check(".token.fogged")
    press(page, "I am red: show my board")
    check(".token.able")
    open_review(page)
    check(".flag")
    press(page, "Practise")
    check(".token.able")
    open_file(page, "Open…", generate_puzzle(random_map(8, 1), seed=1, conquests=2).to_dict())
    press(page, "Show the answer")
    check(".moves")
    assert faults == []
