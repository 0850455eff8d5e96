import pytest

from searchrisk import InputError
from searchrisk._plumbing.names import Names
from searchrisk.maps import load_map

CLASSIC = load_map("classic")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        (" ALASKA ", "Alaska"),
        ("Québec", "Quebec"),
        ("north_africa", "North Africa"),
        ("North-West\u00a0Territory", "Northwest Territory"),
        ("greatbritain", "Great Britain"),
        ("South-East Asia", "Siam"),
        ("Central Africa", "Congo"),
        ("Eastern Canada", "Quebec"),
        ("Western U.S.", "Western United States"),
        ("eastern us", "Eastern United States"),
        ("Northwest Territories", "Northwest Territory"),
        ("Russia", "Ukraine"),
        ("E Australia", "Eastern Australia"),
        ("N. Africa", "North Africa"),
        ("West US", "Western United States"),
        ("C America", "Central America"),
        ("Britain", "Great Britain"),
        ("Cina", "China"),
        ("Čita", "Irkutsk"),
        ("Jacuzia", "Yakutsk"),
        ("Territori del Nord-Ovest", "Northwest Territory"),
    ],
)
def test_a_territory_is_found_as_players_type_it(typed, meant):
    assert CLASSIC.territories[CLASSIC.territory_names.index(typed)] == meant


def test_alternatives_work_in_both_directions_but_never_beat_a_real_name():
    assert Names("territory", ["China", "Southeast Asia"]).index("siam") == 1
    assert Names("territory", ["Ukraine", "Russia"]).index("RUSSIA") == 1
    assert Names("card", ["infantry", "artillery"]).index("Cannon") == 1
    assert CLASSIC.continent_names.index("oceania") == CLASSIC.continent_names.index("Australia")


def test_a_mark_that_makes_another_letter_is_no_accent():
    assert not Names("player", ["かな", "कमल"]).matches("がな")
    assert not Names("player", ["かな", "कमल"]).matches("कुमल")


def test_a_caller_may_add_aliases():
    assert Names("preset", ["classic", "neutral"], {"two players": "neutral"}).index("Two-Players")


def test_the_closest_spelling_wins():
    names = Names("territory", ["1-11", "11-1", "Peru", "Perú", "Łódź", "東京", "京都"])
    assert [names.index(text) for text in ("1 11", "peru", "PERÚ", "lodz", "京都 ")] == [
        0,
        2,
        3,
        4,
        6,
    ]


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("Kamchatca", "unknown territory 'Kamchatca'; did you mean 'Kamchatka'?"),
        ("Kam", "unknown territory 'Kam'; did you mean 'Kamchatka'?"),
        (
            "South",
            "unknown territory 'South'; did you mean 'Southern Europe', 'South Africa' or 'Siam'?",
        ),
        ("", "unknown territory ''"),
        ("\x1b[2J", r"unknown territory '\x1b[2J'"),
        (["Peru"], "expected a territory name, got ['Peru']"),
    ],
)
def test_a_miss_names_the_field_and_the_likely_name(typed, message):
    with pytest.raises(InputError) as error:
        CLASSIC.territory_names.index(typed, "territories")
    assert str(error.value) == f"territories: {message}"


def test_an_ambiguous_name_lists_the_candidates():
    with pytest.raises(InputError, match="ambiguous player 'rEd': it could be 'Red' or 'RED'"):
        Names("player", ["Red", "RED"]).index("rEd")


def test_a_short_list_is_shown_and_a_long_value_is_cut():
    with pytest.raises(InputError, match="expected 'red' or 'blue'") as error:
        Names("player", ["red", "blue"]).index("x" * 10**6)
    assert len(str(error.value)) < 200
