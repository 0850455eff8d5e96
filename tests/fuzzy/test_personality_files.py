import pickle
import re
from pathlib import Path

import pytest

from searchrisk import InputError
from searchrisk.fuzzy import PERSONALITIES, load_personality, parse_personality

RULE = "IF odds IS good AND exposure IS low THEN attack IS eager"


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("WHEN odds IS good THEN attack IS eager", "unknown statement 'when'"),
        ("IF ods IS good THEN attack IS eager", "did you mean 'odds'"),
        ("IF odds good THEN attack IS eager", "expected IS, found 'good'"),
        ("IF odds IS great THEN attack IS eager", "odds has no set 'great'"),
        ("IF odds IS good attack IS eager", "expected AND, OR or THEN"),
        ("IF odds IS good THEN attack IS keen", "attack has no set 'keen'"),
        ("IF odds IS good THEN trade IS eager", "trade cannot read odds"),
        ("IF odds IS good THEN", "expected the decision, found the end of the line"),
        ("ALWAYS attack IS eager WEIGHT -1", "-1 is not between 0 and"),
        ("ALWAYS attack IS eager WEIGHT 0,5", "expected the end of the line, found ','"),
        ("SET odds good = triangle 0 1", "triangle takes 3 numbers, not 2"),
        ("SET odds good = rising 1 0", "from least to greatest"),
        ("SET odds good = rising 0 1e999", "is not between"),
        ("SET odds good = rising 0 nan", "expected a number, found 'nan'"),
        ("SET odds good = bell 1 0 2", "must be above 0"),
        ("SET odds good = 0.5", "expected the shape"),
        ("SET trade eager = 1 + 2 odds", "trade cannot read odds"),
        ("METHOD attack average", "unknown method 'average'"),
        ("NOISE 2", "2 is not between 0 and 1"),
    ],
)
def test_a_mistake_gets_its_line_and_cause(line, cause):
    with pytest.raises(InputError, match=f"^line 3: .*{re.escape(cause)}"):
        parse_personality(f"# mine\n{RULE}\n{line}\n")


def test_statements_that_conflict_are_refused():
    with pytest.raises(InputError, match="line 2: NOISE is already given on line 1"):
        parse_personality("NOISE 0.1\nNOISE 0.2")
    with pytest.raises(InputError, match="line 1: centroid needs shapes"):
        parse_personality(f"METHOD attack centroid\nSET attack eager = 1\n{RULE}")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("# nothing\n", "no rules"),
        (f"{RULE}\n" * 5000, "longer than"),
        ("".join(f"SET raid w{n} = 1\nALWAYS raid IS w{n}\n" for n in range(300)), "conclusions"),
    ],
    ids=["empty", "long", "many conclusions"],
)
def test_an_empty_or_oversized_text_is_refused(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_personality(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_however_it_was_typed_and_saved(tmp_path, encoding):
    path = tmp_path / "mine.fuzzy"
    typed = (
        "# d\u00e9j\u00e0\r\n\r\n\tif Odds is GOOD  and\u00a0exposure is low then attack is eager"
    )
    path.write_bytes(typed.encode(encoding))
    assert load_personality(path) == parse_personality(RULE, "mine")


def test_a_mistake_in_a_file_names_the_file(tmp_path):
    path = tmp_path / "mine.fuzzy"
    path.write_text("IF")
    with pytest.raises(InputError, match=r"mine\.fuzzy: line 1"):
        load_personality(str(path))


def test_a_misspelt_name_gets_a_suggestion():
    with pytest.raises(InputError, match="did you mean 'turtle'"):
        load_personality("turtel")


@pytest.mark.parametrize("name", PERSONALITIES)
def test_a_personality_and_its_variations_survive_text_and_pickling(name):
    shipped = load_personality(name)
    assert parse_personality(shipped.to_text(), name) == shipped
    for seed in range(4):
        varied = shipped.vary(seed)
        varied.policy()
        assert pickle.loads(pickle.dumps(varied)) == varied
        reread = parse_personality(varied.to_text())
        assert (reread.decisions, reread.noise) == (varied.decisions, varied.noise)
        assert set(reread.words) <= set(varied.words)


def test_formulas_and_negations_survive_text():
    personality = parse_personality(
        "METHOD attack sugeno product\nSET attack eager = -1e-7 - 2 odds + .5 cost\n"
        "IF odds IS NOT good OR cost IS low AND mass IS large THEN attack IS eager WEIGHT 2"
    )
    assert parse_personality(personality.to_text()) == personality


def test_a_seed_gives_one_variation_and_other_seeds_give_others():
    turtle = load_personality("turtle")
    assert turtle.vary(7) == turtle.vary(7)
    assert len({turtle.vary(seed).decisions for seed in range(50)}) == 50


def test_the_manual_s_personalities_load():
    manual = (Path(__file__).parents[2] / "docs" / "personalities.md").read_text()
    examples = re.findall(r"```text\n(.*?)```", manual, re.DOTALL)
    assert examples
    for example in examples:
        parse_personality(example).policy()
