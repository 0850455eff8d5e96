"""No bot can learn another player's cards or mission, or the dice to come."""

import searchrisk as sr
from tests.boards import row


class Listener(sr.Bot):
    def __init__(self):
        self.seeds = []

    def new_game(self, seed):
        self.seeds.append(seed)

    def move(self, position):
        return position.legal_moves()[-1]


def first_deal(bot, folder, rules):
    rules = {"preset": rules, "round_limit": 2}
    sr.match([bot] * 2, 2, rules=rules, seed=1, workers=1, record=folder)
    return list(sr.load_records(folder))


def test_a_deals_games_share_only_the_board_when_a_bot_could_remember(tmp_path):
    def outsider(position):
        return sr.make_bot("threshold").move(position)

    first, second = first_deal(outsider, tmp_path, "missions")
    assert first.start.territories == second.start.territories
    assert first.start.to_dict()["missions"] != second.start.to_dict()["missions"]
    for luck in ("card", "result"):
        one, other = ([*filter(None, (getattr(s, luck) for s in g.steps))] for g in (first, second))
        assert one[:3] != other[:3]


def test_a_deals_games_share_their_luck_between_built_in_bots(tmp_path):
    first, second = first_deal("threshold", tmp_path, "missions")
    assert (first.start, first.steps) == (second.start, second.steps)


def test_the_seed_that_a_bot_gets_does_not_replay_the_games_dice():
    def steps(blue, seed):
        bots = {"red": sr.make_bot("threshold"), "blue": blue}
        start = sr.Position.new(2, rules={"round_limit": 1}, seed=1)
        return sr.play_game(start, bots, seed, keep_steps=True).steps

    played = steps(bot := Listener(), 1000)
    assert steps(Listener(), 1000) == played
    assert all(steps(Listener(), bot.seeds[0] - seat) != played for seat in range(2))


def test_a_match_draws_its_seed_from_too_many_to_try():
    assert max(sr.match(["random"] * 2, 1, workers=1).seed for _ in range(3)) > 2**40


def test_a_bot_that_is_asked_for_a_move_gets_a_seed_that_no_hidden_card_changes():
    bot = Listener()
    for card in ("wild", "cavalry:A", "infantry"):
        sr.best_move(row("r3 b1", cards={"blue": [card]}), bot=bot)
    assert len(set(bot.seeds)) == 1


def test_the_seed_decides_the_move_of_a_bot_with_chance():
    position = row("b1 r5 b9 r2", phase="attack")
    first, again = (
        [str(sr.best_move(position, bot="random", seed=seed).move) for seed in range(12)]
        for _ in range(2)
    )
    assert first == again
    assert len(set(first)) > 1
