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
