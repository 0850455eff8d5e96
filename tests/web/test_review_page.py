import searchrisk as sr
from searchrisk.records import Step
from tests.boards import row
from tests.web.clicks import button, open_file, open_review, press, territory


def at_move(page, number):
    page.get_by_role("heading", name=f"Move {number} of 5").wait_for()


def test_a_review_opens_on_my_worst_fault_and_steps_from_fault_to_fault(page):
    open_review(page)
    at_move(page, 3)
    assert page.locator(".faults .player").all_inner_texts() == ["red"]
    played, better = page.locator(".achieves").all_inner_texts()
    assert played == "Put all 3 on H, and make no attack."
    assert better.startswith("Put all 3 on I, and win the game")
    page.get_by_label("Whose faults").select_option("Everyone")
    page.get_by_text("fault 1 of 2").wait_for()
    page.get_by_label("Whose faults").focus()
    for _ in range(2):
        page.keyboard.press("Tab")
        if page.locator(":focus").inner_text() == "Next fault":
            break
    page.keyboard.press("Enter")
    page.get_by_text("fault 2 of 2").wait_for()
    page.reload()
    page.get_by_text("fault 2 of 2").wait_for()
    page.keyboard.press("p")
    page.get_by_text("fault 1 of 2").wait_for()
    page.get_by_label("Whose faults").select_option("blue")
    at_move(page, 1)
    assert "Attack D from C" in page.locator(".verdict.better").inner_text()
    assert page.locator(".mark.best.attack").count() == 1


def test_the_graph_follows_the_steps_and_takes_clicks(page):
    open_review(page)
    page.get_by_label("Whose faults").select_option("Everyone")
    graph = page.locator(".graph > svg")
    graph.click(position={"x": graph.bounding_box()["width"] - 5, "y": 100})
    page.get_by_role("heading", name="The end").wait_for()
    at_the_end = page.locator(".cursor").bounding_box()["x"]
    press(page, "Previous move")
    at_move(page, 5)
    assert page.locator(".cursor").bounding_box()["x"] < at_the_end - 50
    page.locator(".flag text", has_text="2").click()
    page.get_by_text("fault 2 of 2").wait_for()
    assert page.locator(".flag.current").text_content() == "2"


def test_my_own_faults_are_posed_again(page):
    open_review(page)
    page.locator(".faults .line", has_text="Place").click()
    press(page, "Practise")
    page.get_by_text("Find a better move").wait_for()
    assert page.locator(".mark").count() == 0
    for name, verdict in (("H", "That is what was played"), ("G", "There is a better move")):
        territory(page, name).click()
        press(page, "Place")
        page.get_by_text(verdict).wait_for()
        assert page.locator(".mark.tried.place > circle").count() == 1
        press(page, "Try again")
        button(page, "Try again").wait_for(state="detached")
        page.locator(".token.able").first.wait_for()
    territory(page, "I").click()
    press(page, "Place")
    page.get_by_text("Right.").wait_for()
    press(page, "Back to the review")
    at_move(page, 3)


def test_the_fault_list_follows_the_stepping(page):
    start = row("r30 b1 b1 b30", rules={"goal": {"territories": 2}}, phase="attack")
    steps, position = [], start
    while position.round < 9:
        move = position.legal_moves()[-1]
        steps.append(Step(move))
        position = position.replay(move)
    page.goto("/#odds")
    open_file(page, "Open…", sr.Record(start, steps=steps).to_bytes().decode())
    page.get_by_text("fault 1 of").wait_for()
    page.evaluate("() => { document.querySelector('.faults').style.maxHeight = '60px'; }")
    for rank in (2, 3, 4):
        page.keyboard.press("n")
        page.get_by_text(f"fault {rank} of").wait_for()
    line, shown = (
        page.locator(each).bounding_box() for each in (".line[aria-pressed=true]", ".faults")
    )
    assert shown["y"] - 1 <= line["y"] <= shown["y"] + shown["height"] - line["height"] + 1
