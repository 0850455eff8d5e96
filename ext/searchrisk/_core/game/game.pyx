"""A state as Python sees it: immutable, with players and territories as numbers.

A move is a tuple (kind, source, target, armies), as rules.pxd describes; a card is
(kind, territory); a mission is (kind, first, second, third).
"""

cimport cython
from libc.stdint cimport uint64_t
from libc.stdlib cimport free, malloc

from searchrisk._core.base.rng cimport Rng
from searchrisk._core.battle.dice cimport BattleModel
from searchrisk._core.battle.endings cimport (
    Ending,
    battle_endings,
    ending_is_possible,
    most_endings,
)
from searchrisk._core.game.board cimport (
    ANY_CONTINENT,
    MAX_ARMIES,
    MAX_CARDS,
    NOBODY,
    Board,
    is_contender,
    lowest_bit,
    set_bit,
)
from searchrisk._core.game.cards cimport (
    discard,
    earns_card_bonus,
    give_card,
    hide_secrets,
    in_hand,
    pass_hand,
    sets_behind,
)
from searchrisk._core.game.deal cimport Start, deal, guess_secrets
from searchrisk._core.game.fog cimport (
    guess_hidden,
    guess_usual,
    hide_board,
    is_foreign_view,
    is_hidden,
    lift_fog,
)
from searchrisk._core.game.goals cimport is_playing, standing
from searchrisk._core.game.guessing cimport UNSHOWN, Totals, fill_hidden
from searchrisk._core.game.legal cimport objection, trade_is_due, trade_is_forced, visit_moves
from searchrisk._core.game.rules cimport (
    ATTACK,
    Undo,
    armies_to_place,
    card_is_earned,
    counts_fortifies,
    do_move,
    end_batch,
    ends_turn,
    income_paid,
    play_move,
)
from searchrisk._core.game.sides cimport are_foes, teammates_of
from searchrisk._core.game.state cimport (
    CHOOSING_CAPITAL,
    CLAIMING,
    DESTROY,
    FORTIFYING,
    HOLD_CONTINENTS,
    OCCUPYING,
    OVER,
    PLACING,
    SETTING_UP,
    UNKNOWN,
    Card,
    Mission,
    Turn,
    add_moved,
    add_own_sets,
    already_moved,
    clone_state,
    mark_taken,
    new_state,
    placing_for,
    set_armies,
    set_capital,
    set_owner,
    state_key,
    was_taken,
)

from searchrisk._core.game.board import within


class Objection(ValueError):
    """The move is illegal. The text is a template for str.format."""


class Misfit(ValueError):
    """No board fits what is seen. The arguments are a template, and the seat of its {player}."""


cdef Game adopt(PackedBoard packed, State* state):
    if state == NULL:
        raise MemoryError
    cdef Game game = Game.__new__(Game)
    game.packed = packed
    game.state = state
    return game


cdef Game snapshot(PackedBoard packed, const State* state):
    return adopt(packed, clone_state(state))


cdef Move read_move(move) except *:
    kind, source, target, armies = move
    return Move(kind, source, target, armies)


cdef Card read_card(const Board* board, card) except *:
    kind, territory = card
    return Card(
        within("card kind", kind, 0, UNKNOWN),
        within("card territory", territory, -1, board.territories - 1),
    )


cdef Mission read_mission(const Board* board, mission) except *:
    kind, first, second, third = mission
    if kind == HOLD_CONTINENTS:
        for continent in first, second, third:
            within("continent", continent, ANY_CONTINENT, board.continents - 1)
    else:
        within("mission", min(first, second), 0, MAX_ARMIES)
    if kind == DESTROY:
        within("player", first, 0, board.players - 1)
    return Mission(within("mission kind", kind, 0, DESTROY), first, second, third)


cdef bint list_move(void* moves, Move move, int most) noexcept nogil:
    with gil:
        (<list>moves).append((move.kind, move.source, move.target, move.armies, most))
    return True


cdef fill_board(State* state, owners, armies):
    cdef int index, owner, count
    for index in range(state.board.territories):
        owner, count = owners[index], armies[index]
        if owner != NOBODY:
            if state.board.impassable[index] or not (
                0 <= owner < state.board.players and 0 <= count <= MAX_ARMIES
            ):
                raise ValueError(f"territory {index} cannot hold {count} armies of player {owner}")
            set_owner(state, index, owner)
            set_armies(state, index, count)


cdef fill_fog(State* state, hidden, totals, viewer):
    """Whoever is not said to be out may hold a hidden territory."""
    cdef const Board* board = state.board
    cdef Totals known
    cdef int player, index, culprit = 0
    if not board.rules.fog and (hidden or totals) or hidden and state.turn.phase == CLAIMING:
        raise ValueError("only fog hides territories, and not while they are being claimed")
    for territory in set(hidden):
        index = within("hidden", territory, 0, board.territories - 1)
        if board.impassable[index] or state.territories[index].owner != NOBODY:
            raise ValueError(f"territory {index} cannot be hidden")
        set_bit(state.fog.hidden, index)
        state.fog.hidden_count += 1
    state.fog.viewer = within("viewer", viewer, 0, board.players - 1) if hidden else 0
    known.living = 0
    for player in range(board.players):
        land, armies = totals.get(player, (None, None))
        known.territories[player] = UNSHOWN if land is None else within("total", land, 0, 2**30)
        known.armies[player] = UNSHOWN if armies is None else within("total", armies, 0, 2**30)
        state.fog.shown_territories |= (land is not None) << player
        state.fog.shown_armies |= (armies is not None) << player
        known.living |= (bool(hidden) and 0 not in (land, armies)) << player
    cdef const char* fault = fill_hidden(state, &known, NULL, &culprit) if board.rules.fog else NULL
    if fault != NULL:
        raise Misfit(fault.decode(), culprit)


cdef check_turn(const State* state):
    """Refuses a state that play could not reach, where the core relies on that."""
    cdef const Turn* turn = &state.turn
    cdef int index
    if turn.phase == OVER:
        return
    if not is_playing(state, turn.mover):
        raise ValueError("the player to move is not in the game")
    if (state.territory_count[<int>NOBODY] > 0) != (turn.phase == CLAIMING):
        raise ValueError("territories are unclaimed in the claim phase, and only then")
    for index in range(state.board.territories):
        if state.territories[index].owner != NOBODY and (state.territories[index].armies == 0) != (
            turn.phase == OCCUPYING and index == turn.occupy_to
        ):
            raise ValueError("a territory is empty while it is being occupied, and only then")
    if turn.phase == OCCUPYING and not (
        state.territories[turn.occupy_from].owner == turn.mover
        and state.territories[turn.occupy_to].owner == turn.mover
        and 1 <= turn.occupy_min < state.territories[turn.occupy_from].armies
    ):
        raise ValueError("the occupation is impossible")
    if turn.for_neutral and not (
        turn.phase == SETTING_UP
        and state.board.rules.neutral_batch
        and state.territory_count[placing_for(state)]
        and not is_contender(state.board, placing_for(state))
    ):
        raise ValueError("the mover cannot be placing that player's armies")


@cython.final
@cython.freelist(16)
cdef class Game:
    def __init__(self):
        raise TypeError("use Game.build or Game.deal")

    def __dealloc__(self):
        free(self.state)

    @staticmethod
    def deal(PackedBoard packed not None, Start start, Rng seed):
        within("territories", packed.board.playable, packed.board.players, MAX_ARMIES)
        cdef Game game = adopt(packed, new_state(&packed.board))
        deal(game.state, start, &seed)
        return game

    @staticmethod
    def build(
        PackedBoard packed not None, owners, armies, *, mover, phase, winner, to_place, sets_traded,
        round, bint conquered, bint card_bonus_taken, occupy, hands, capitals, missions, moved,
        revealed=0, taken=(), place_for=None, hidden=(), totals=None, viewer=None, own_sets=None,
        fortified=0,
    ):
        """`hands` to `moved` map a player or territory to its value. `to_place` may be None.

        `totals` maps a player to (territories, armies), of which either may be None. `own_sets`
        counts only where sets rise apart, and adds to `sets_traded`.
        """
        cdef Game game = adopt(packed, new_state(&packed.board))
        cdef State* state = game.state
        cdef Turn* turn = &state.turn
        cdef int last = state.board.territories - 1, last_seat = state.board.players - 1
        fill_board(state, owners, armies)
        state.revealed = within("revealed", revealed, 0, (2 << last_seat) - 1)
        turn.mover = within("mover", mover, 0, last_seat)
        turn.phase = within("phase", phase, 0, OVER)
        turn.winner = NOBODY if winner is None else within("winner", winner, 0, last_seat)
        turn.sets_traded = within("sets_traded", sets_traded, 0, MAX_ARMIES)
        if state.board.rules.sets_rise_apart:
            for player, count in (own_sets or {}).items():
                turn.sets_traded += within("sets_traded", count, 0, MAX_ARMIES - turn.sets_traded)
                add_own_sets(state, within("player", player, 0, last_seat), count)
        if turn.phase == FORTIFYING and counts_fortifies(state):
            turn.fortified = within("fortified", fortified, 0, state.board.rules.fortifies - 1)
        turn.round = within("round", round, 1, MAX_ARMIES)
        turn.conquered = conquered or turn.phase == OCCUPYING
        turn.card_bonus_taken = card_bonus_taken
        if turn.phase == OCCUPYING:
            turn.occupy_from, turn.occupy_to = [within("occupy", t, 0, last) for t in occupy[:2]]
            turn.occupy_min = occupy[2]
        if place_for is not None:
            turn.for_neutral = 1 + within("place_for", place_for, 0, last_seat)
        for player, index in capitals.items():
            within("player", player, 0, last_seat)
            if not (turn.phase == CHOOSING_CAPITAL and player == turn.mover):  # or it would get two
                set_capital(state, player, within("capital", index, 0, last))
        fill_fog(state, hidden, totals or {}, mover if viewer is None else viewer)
        check_turn(state)
        within("cards", sum(map(len, hands.values())), 0, MAX_CARDS)
        for player, hand in hands.items():
            for card in hand:
                give_card(state, within("hand", player, 0, last_seat), read_card(state.board, card))
            if hand and turn.phase == OCCUPYING and state.territory_count[player] == 0:
                pass_hand(state, player, turn.mover)
        if to_place is None:
            turn.to_place = armies_to_place(state, turn.mover)
        elif turn.phase == PLACING or turn.phase == SETTING_UP:
            turn.to_place = within("to_place", to_place, 0, MAX_ARMIES)
        elif turn.phase == OCCUPYING:
            turn.to_place = min(
                within("to_place", to_place, 0, MAX_ARMIES), state.board.rules.kill_bonus
            )
        for player, mission in missions.items():
            state.missions[within("player", player, 0, last_seat)] = read_mission(
                state.board, mission
            )
        for index, count in moved.items():
            add_moved(state, within("moved", index, 0, last), within("moved", count, 0, MAX_ARMIES))
        for index in taken:
            mark_taken(state, within("taken", index, 0, last))
        if turn.phase == OCCUPYING:
            mark_taken(state, turn.occupy_to)
        if turn.phase == SETTING_UP and turn.to_place == 0 and not game.is_foreign_view:
            end_batch(state)
        guess_usual(state)
        return game

    @property
    def key(self):
        return state_key(self.state)

    @property
    def phase(self):
        return self.state.turn.phase

    @property
    def mover(self):
        return self.state.turn.mover

    @property
    def winner(self):
        return None if self.state.turn.winner == NOBODY else self.state.turn.winner

    @property
    def to_place(self):
        return self.state.turn.to_place

    @property
    def sets_traded(self):
        return self.state.turn.sets_traded

    @property
    def own_sets(self):
        """Per player, how many sets count as traded before their next."""
        return [sets_behind(self.state, player) for player in range(self.state.board.players)]

    @property
    def fortified(self):
        return self.state.turn.fortified

    @property
    def round(self):
        return self.state.turn.round

    @property
    def conquered(self):
        return bool(self.state.turn.conquered)

    @property
    def card_bonus_taken(self):
        return bool(self.state.turn.card_bonus_taken)

    @property
    def occupy(self):
        return self.state.turn.occupy_from, self.state.turn.occupy_to, self.state.turn.occupy_min

    @property
    def owners(self):
        """NOBODY where it is hidden, so that no guess is ever shown as a fact."""
        return [
            NOBODY if is_hidden(self.state, t) else self.state.territories[t].owner
            for t in range(self.state.board.territories)
        ]

    @property
    def armies(self):
        """0 where it is hidden."""
        return [
            0 if is_hidden(self.state, t) else self.state.territories[t].armies
            for t in range(self.state.board.territories)
        ]

    @property
    def living(self):
        """The seats that hold a territory, seen or not, or may still claim one."""
        return [
            player for player in range(self.state.board.players)
            if self.state.territory_count[player] or is_playing(self.state, player)
        ]

    @property
    def hidden(self):
        if not self.state.fog.hidden_count:
            return []
        return [t for t in range(self.state.board.territories) if is_hidden(self.state, t)]

    @property
    def viewer(self):
        """Whose view it is; None if nothing is hidden."""
        return self.state.fog.viewer if self.state.fog.hidden_count else None

    @property
    def is_foreign_view(self):
        """Whether it is the view of one of the mover's foes, so that it tells no moves."""
        return is_foreign_view(self.state, self.state.turn.mover)

    @property
    def totals(self):
        """As `build` takes them. A view also has those of each player who is out."""
        cdef const State* state = self.state
        cdef int player
        totals = {}
        for player in range(state.board.players):
            land, armies = state.territory_count[player], state.army_count[player]
            if land or not state.fog.hidden_count:
                land = land if (state.fog.shown_territories >> player) & 1 else None
                armies = armies if (state.fog.shown_armies >> player) & 1 else None
            if (land, armies) != (None, None):
                totals[player] = land, armies
        return totals

    @property
    def taken(self):
        """Under the trench rule, the territories conquered in this turn."""
        return [t for t in range(self.state.board.territories) if was_taken(self.state, t)]

    @property
    def placing_for(self):
        return placing_for(self.state)

    @property
    def moved(self):
        return [already_moved(self.state, t) for t in range(self.state.board.territories)]

    @property
    def incomes(self):
        return [income_paid(self.state, player) for player in range(self.state.board.players)]

    @property
    def capitals(self):
        return [self.state.turn.capitals[player] for player in range(self.state.board.players)]

    @property
    def missions(self):
        return [
            (mission.kind, mission.first, mission.second, mission.third)
            for mission in self.state.missions[:self.state.board.players]
        ]

    @property
    def revealed(self):
        """A bit for each player whose cards and mission are no secret."""
        return self.state.revealed

    @property
    def owes_unknown_set(self):
        """Whether the mover must trade now, and too few of the cards are known to say which."""
        return trade_is_due(self.state) and not trade_is_forced(self.state)

    @property
    def ranking(self):
        """The players who move, best first: the winner, then as the rules rank their sides."""
        cdef const State* state = self.state
        cdef int player
        ranks = [
            (
                not are_foes(state.board, player, state.turn.winner),
                standing(state, player),
                -lowest_bit(teammates_of(state.board, player)),
                player == state.turn.winner,
                -player,
            )
            for player in range(state.board.players)
            if is_contender(state.board, player)
        ]
        return [-rank[4] for rank in sorted(ranks, reverse=True)]

    def hand(self, int player):
        """The player's cards by slot."""
        within("player", player, 0, self.state.board.players - 1)
        cdef uint64_t slots = self.state.turn.hands[player]
        cards = {}
        while slots:
            slot = lowest_bit(slots)
            cards[slot] = self.state.cards[slot].kind, self.state.cards[slot].territory
            slots &= slots - 1
        return cards

    def card_bonus_goes_to(self, int territory):
        within("territory", territory, 0, self.state.board.territories - 1)
        return earns_card_bonus(self.state, territory)

    def seen_by(self, int player):
        """A foe's view keeps its board: what the player would see of it is not known."""
        within("player", player, 0, self.state.board.players - 1)
        cdef Game game = snapshot(self.packed, self.state)
        hide_secrets(game.state, player)
        if not is_foreign_view(game.state, player):
            hide_board(game.state, player)
        return game

    def with_guessed_secrets(self, int viewer, Rng seed):
        """A whole game that fits all that `viewer` sees, with nothing hidden or unknown."""
        cdef Game game = self.seen_by(viewer)
        guess_hidden(game.state, &seed)
        lift_fog(game.state)
        guess_secrets(game.state, viewer, &seed)
        return game

    def with_card_shown(self, int slot, card):
        """The game in which the mover's unknown card in `slot` has turned out to be `card`."""
        cdef int mover = self.state.turn.mover
        if not in_hand(self.state, mover, slot) or self.state.cards[slot].kind != UNKNOWN:
            raise ValueError("the mover has no unknown card there")
        cdef Game game = snapshot(self.packed, self.state)
        discard(game.state, mover, slot)
        give_card(game.state, mover, read_card(self.state.board, card))
        return game

    def options(self):
        """The legal moves, each with a fifth field: the most that its `armies` may be."""
        moves = []
        visit_moves(self.state, list_move, <void*>moves)
        return moves

    cdef Move legal(self, move) except *:
        cdef Move checked = read_move(move)
        cdef const char* reason = objection(self.state, checked)
        if reason != NULL:
            raise Objection(reason.decode())
        return checked

    def check(self, move):
        self.legal(move)

    cdef Game after(self, Move move, const Luck* luck):
        cdef Game game = snapshot(self.packed, self.state)
        cdef Undo undo
        do_move(game.state, move, luck, &undo)
        guess_usual(game.state)
        return game

    def play(self, move, Rng seed):
        """Returns the next game, and the luck drawn as (stack, defenders, card or None)."""
        cdef Move checked = self.legal(move)
        cdef Game game = snapshot(self.packed, self.state)
        cdef Luck luck = play_move(game.state, checked, &seed)
        guess_usual(game.state)
        card = None if luck.card.kind == UNKNOWN else (luck.card.kind, luck.card.territory)
        return game, (luck.stack, luck.defenders, card)

    cdef Luck possible_luck(self, Move move, int stack, int defenders, card) except *:
        """With no `card`, one that is earned stays unknown."""
        cdef Luck luck = Luck(stack, defenders, Card(UNKNOWN, -1))
        if move.kind == ATTACK and not ending_is_possible(
            self.state.territories[move.target].battle,
            self.state.territories[move.source].armies,
            self.state.territories[move.target].armies,
            move.armies,
            stack,
            defenders,
        ):
            raise Objection(f"no dice leave {stack} on {{source}} and {defenders} on {{target}}")
        if card is not None:
            if not (ends_turn(self.state, move) and card_is_earned(self.state)):
                raise Objection("that move earns no card")
            luck.card = read_card(self.state.board, card)
        return luck

    def replay(self, move, int stack, int defenders, card):
        """Plays a move whose luck is known."""
        cdef Move checked = self.legal(move)
        cdef Luck luck = self.possible_luck(checked, stack, defenders, card)
        return self.after(checked, &luck)

    def outcomes(self, move):
        """Every (chance, game) that the move can lead to."""
        cdef Move checked = self.legal(move)
        cdef Luck luck = Luck(0, 0, Card(UNKNOWN, -1))
        if checked.kind != ATTACK:
            return [(1.0, self.after(checked, &luck))]
        cdef int stack = self.state.territories[checked.source].armies
        cdef int defenders = self.state.territories[checked.target].armies
        cdef BattleModel model = self.state.territories[checked.target].battle
        cdef Ending* endings = <Ending*>malloc(most_endings(stack, defenders) * sizeof(Ending))
        cdef int count = -1, index
        try:
            if endings != NULL:
                with nogil:
                    count = battle_endings(model, stack, defenders, checked.armies, endings)
            if count < 0:
                raise MemoryError
            outcomes = []
            for index in range(count):
                luck.stack, luck.defenders = endings[index].stack, endings[index].defenders
                outcomes.append((endings[index].chance, self.after(checked, &luck)))
            return outcomes
        finally:
            free(endings)
