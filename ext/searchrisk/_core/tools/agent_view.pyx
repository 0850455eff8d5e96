"""A game as a learning agent sees it: an observation, and numbered actions with a mask.

A move takes up to three actions: where from, where to, and how many. docs/rl.md has the layouts.
"""

cimport cython
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

import numpy as np

from searchrisk._core.game.board cimport MAX_PLAYERS, MAX_PORTALS, NOBODY, Board, is_contender
from searchrisk._core.game.cards cimport hand_size, in_hand, sets_behind
from searchrisk._core.game.fog cimport hide_board, is_foreign_view, is_hidden
from searchrisk._core.game.goals cimport mission_in_force
from searchrisk._core.game.legal cimport visit_moves
from searchrisk._core.game.rules cimport (
    ATTACK,
    END_ATTACK,
    END_TURN,
    FORTIFY,
    OCCUPY,
    PLACE,
    TRADE,
    income,
)
from searchrisk._core.game.sides cimport are_foes, truces_of
from searchrisk._core.game.state cimport (
    DESTROY,
    HOLD_CONTINENTS,
    HOLD_TERRITORIES,
    OCCUPYING,
    OVER,
    UNKNOWN,
    Mission,
    already_moved,
    clone_state,
    holds,
    placing_for,
    was_taken,
)

from searchrisk._core.game.board import within

cpdef enum:
    TRADES = 20  # the ways to take three cards of four kinds
    TERRITORY_COLUMNS = 6  # after one for each player
    PLAYER_COLUMNS = 7
    GAME_COLUMNS = 21
    SETTING_TERRITORY_COLUMNS = 3
    SETTING_PLAYER_COLUMNS = 4


cdef inline float squash(double count) noexcept nogil:
    return count / (count + 10)


cdef inline void offer(Menu* menu, int action, Move move, int most, Stage then) noexcept nogil:
    menu.mask[action] = 1
    menu.choices[action] = Choice(move, most, then)


cdef int trade_number(const State* state, Move trade) noexcept nogil:
    """The place of its kinds, sorted, among all such triples in dictionary order."""
    cdef int a = state.cards[trade.source].kind, b = state.cards[trade.target].kind
    cdef int c = state.cards[trade.armies].kind
    cdef int low = 3 - max(a, b, c), high = 3 - min(a, b, c)
    cdef int middle = 9 - a - b - c - low - high
    return TRADES - 1 - high * (high + 1) * (high + 2) // 6 - middle * (middle + 1) // 2 - low


cdef int owned_cards(const State* state, Move trade) noexcept nogil:
    cdef int[3] slots = [trade.source, trade.target, trade.armies]
    cdef int count = 0, slot, shown
    for slot in slots:
        shown = state.cards[slot].territory
        count += shown >= 0 and holds(state, state.turn.mover, shown)
    return count


cdef void offer_trade(Menu* menu, Move trade) noexcept nogil:
    cdef int action = menu.first_trade + trade_number(menu.state, trade)
    if not menu.mask[action] or (
        owned_cards(menu.state, trade) > owned_cards(menu.state, menu.choices[action].move)
    ):
        offer(menu, action, trade, 0, OPEN)


cdef void offer_amounts(Menu* menu, Move move, int most) noexcept nogil:
    """Evenly spaced from least to most. Of levels that agree, only the first is offered."""
    cdef int last = menu.stop - menu.first_amount - 1, least = move.armies
    cdef int level, previous = -1
    for level in range(last + 1):
        move.armies = least + <int>(<long long>(most - least) * level // last)
        if move.armies != previous:
            offer(menu, menu.first_amount + level, move, most, OPEN)
        previous = move.armies


cdef inline int portal_number(const Menu* menu, int index) noexcept nogil:
    """-1 if the territory is none."""
    cdef int number
    for number in range(menu.portal_count):
        if menu.portals[number] == index:
            return number
    return -1


cdef inline void offer_attack(Menu* menu, Move attack) noexcept nogil:
    """Along the map's own border if there is one, and else from one portal to another."""
    cdef int border
    for border in range(menu.border_starts[attack.source], menu.border_starts[attack.source + 1]):
        if menu.border_targets[border] == attack.target:
            offer(menu, menu.first_border + border, attack, 1, OPEN)
            return
    cdef int source = portal_number(menu, attack.source)
    cdef int target = portal_number(menu, attack.target)
    if source >= 0 and target >= 0:
        target -= target > source
        offer(menu, menu.first_portal + source * (menu.portal_count - 1) + target, attack, 1, OPEN)


cdef bint offer_move(void* context, Move move, int most) noexcept nogil:
    cdef Menu* menu = <Menu*>context
    cdef Stage then = AWAITING_AMOUNT if most > move.armies else OPEN
    if menu.stage == AWAITING_TARGET:
        if move.kind == FORTIFY and move.source == menu.begun.move.source:
            offer(menu, move.target, move, most, then)
    elif move.kind == ATTACK:
        offer_attack(menu, move)
    elif move.kind == FORTIFY:
        offer(menu, move.source, move, most, AWAITING_TARGET)
    elif move.kind == OCCUPY:
        offer_amounts(menu, move, most)
    elif move.kind == TRADE:
        offer_trade(menu, move)
    elif move.kind == END_ATTACK or move.kind == END_TURN:
        offer(menu, menu.stop, move, most, OPEN)
    else:
        offer(menu, move.target, move, most, then if move.kind == PLACE else OPEN)
    return True


cdef inline int seat_from(const Board* board, int viewer, int player) noexcept nogil:
    return (player - viewer + board.players) % board.players


cdef float* write_territories(const Menu* menu, int viewer, float* out) noexcept nogil:
    cdef const State* state = menu.state
    cdef const Board* board = state.board
    cdef int width = board.players + TERRITORY_COLUMNS, index, owner, slot
    cdef float* rest = out + board.players
    for index in range(board.territories):
        owner = state.territories[index].owner
        if owner != NOBODY and not is_hidden(state, index):
            out[index * width + seat_from(board, viewer, owner)] = 1
            rest[index * width] = squash(state.territories[index].armies)
            rest[index * width + 1] = squash(already_moved(state, index))
    for owner in range(board.players):
        if state.turn.capitals[owner] >= 0:
            rest[state.turn.capitals[owner] * width + 2] = 1
    for slot in range(64):
        if in_hand(state, viewer, slot) and state.cards[slot].territory >= 0:
            rest[state.cards[slot].territory * width + 3] = 1
    if state.turn.phase == OCCUPYING:
        rest[state.turn.occupy_from * width + 4] = rest[state.turn.occupy_to * width + 5] = 1
    if menu.stage != OPEN and menu.begun.move.kind == FORTIFY:
        rest[menu.begun.move.source * width + 4] = 1
    if menu.stage == AWAITING_AMOUNT:
        rest[menu.begun.move.target * width + 5] = 1
    return out + board.territories * width


cdef void count_known(const State* state, double* land, double* armies) noexcept nogil:
    """Per player: the totals, or where the fog hides them, as much as is seen."""
    cdef int player, index
    for player in range(state.board.players):
        land[player], armies[player] = state.territory_count[player], state.army_count[player]
    for index in range(state.board.territories if state.fog.hidden_count else 0):
        if is_hidden(state, index):
            player = state.territories[index].owner
            land[player] -= not (state.fog.shown_territories >> player) & 1
            if not (state.fog.shown_armies >> player) & 1:
                armies[player] -= state.territories[index].armies


cdef float* write_players(const State* state, int viewer, float* out) noexcept nogil:
    cdef const Board* board = state.board
    cdef Mission mission = mission_in_force(state, viewer)
    cdef double[<int>MAX_PLAYERS] land, armies
    cdef double all_armies = 0
    cdef int player
    cdef float* row
    count_known(state, land, armies)
    for player in range(board.players):
        all_armies += armies[player]
    for player in range(board.players):
        row = out + seat_from(board, viewer, player) * PLAYER_COLUMNS
        row[0] = land[player] / board.playable
        row[1] = armies[player] / max(all_armies, 1)
        row[2] = 0 if is_foreign_view(state, player) else squash(income(state, player))
        row[3] = squash(hand_size(state, player))
        row[4] = player == state.turn.mover
        row[5] = not is_contender(board, player)
        row[6] = mission.kind == DESTROY and mission.first == player
    return out + board.players * PLAYER_COLUMNS


cdef void write_game(const Menu* menu, int viewer, float* out) noexcept nogil:
    cdef const State* state = menu.state
    cdef Mission mission = mission_in_force(state, viewer)
    cdef int slot, kind
    out[state.turn.phase] = 1
    out[8] = menu.stage == AWAITING_TARGET
    out[9] = menu.stage == AWAITING_AMOUNT or state.turn.phase == OCCUPYING
    out[10] = 0 if is_foreign_view(state, state.turn.mover) else squash(state.turn.to_place)
    out[11] = squash(sets_behind(state, viewer))
    out[12] = min(1.0, state.turn.round / <double>state.board.rules.round_limit)
    out[13] = state.turn.conquered
    out[14] = state.turn.card_bonus_taken
    for slot in range(64):
        if in_hand(state, viewer, slot) and state.cards[slot].kind != UNKNOWN:
            out[15 + state.cards[slot].kind] += 1
    for kind in range(<int>UNKNOWN):
        out[15 + kind] = squash(out[15 + kind])
    if mission.kind == HOLD_TERRITORIES:
        out[19] = min(1.0, mission.first / <double>state.board.playable)
        out[20] = squash(mission.second)
    elif mission.kind == HOLD_CONTINENTS:
        out[GAME_COLUMNS + mission.first] = out[GAME_COLUMNS + mission.second] = 1


cdef void write_settings(const Menu* menu, int viewer, float* out) noexcept nogil:
    cdef const State* state = menu.state
    cdef const Board* board = state.board
    cdef int index, player
    cdef float* row
    for index in range(board.territories):
        out[0], out[1] = is_hidden(state, index), was_taken(state, index)
        out[2] = (portal_number(menu, index) + 1) / <float>max(1, menu.portal_count)
        out += SETTING_TERRITORY_COLUMNS
    for player in range(board.players):
        row = out + seat_from(board, viewer, player) * SETTING_PLAYER_COLUMNS
        row[0] = not are_foes(board, viewer, player)
        row[1] = (truces_of(board, viewer) >> player) & 1
        row[2] = state.territory_count[player] > 0
        row[3] = player == placing_for(state)


@cython.final
cdef class AgentView:
    """For one map and number of players. It is shown one state after another.

    `has_settings` adds the observation's part on fog, trench, portals, teams and truces.
    """

    def __cinit__(
        self, borders, int continents, int players, int amounts, int portals=0,
        bint has_settings=False,
    ):
        self.players, self.territories, self.continents = players, len(borders), continents
        self.starts = np.cumsum([0, *map(len, borders)], dtype=np.intc)
        self.targets = np.array([*[t for exits in borders for t in exits], -1], np.intc)
        self.menu.border_starts, self.menu.border_targets = &self.starts[0], &self.targets[0]
        self.menu.first_border = self.territories
        self.menu.first_portal = self.territories + self.starts[self.territories]
        self.menu.portal_count = within("portals", portals, 0, MAX_PORTALS)
        self.menu.first_trade = self.menu.first_portal + portals * (portals - 1)
        self.menu.first_amount = self.menu.first_trade + TRADES
        self.menu.stop = self.menu.first_amount + within("amounts", amounts, 2, 1000)
        self.actions = self.menu.stop + 1
        self.observation_size = (
            self.territories * (players + TERRITORY_COLUMNS)
            + players * PLAYER_COLUMNS + GAME_COLUMNS + continents
        )
        self.has_settings = has_settings
        self.observation_size += has_settings * (
            self.territories * SETTING_TERRITORY_COLUMNS + players * SETTING_PLAYER_COLUMNS
        )
        self.legal = np.zeros(self.actions, np.int8)
        self.choices = np.zeros(self.actions * sizeof(Choice), np.int8)
        self.menu.mask, self.menu.choices = &self.legal[0], <Choice*>&self.choices[0]

    def number_portals(self, portals):
        """Each deal has its own, and the actions know them by their place in this list."""
        within("portals", len(portals), self.menu.portal_count, self.menu.portal_count)
        for number, territory in enumerate(portals):
            self.menu.portals[number] = territory

    cdef int show(self, const State* state) except -1:
        cdef const Board* board = state.board
        if not (
            board.players == self.players
            and board.territories == self.territories
            and board.continents == self.continents
        ):
            raise ValueError("the game has another map or number of players")
        self.menu.state = state
        self.enter(OPEN)
        return 0

    cdef void withdraw(self) noexcept:
        self.menu.state = NULL

    cdef void enter(self, Stage stage) noexcept:
        self.menu.stage = stage
        memset(self.menu.mask, 0, self.actions)
        if stage == AWAITING_AMOUNT:
            offer_amounts(&self.menu, self.menu.begun.move, self.menu.begun.most)
        else:
            visit_moves(self.menu.state, offer_move, &self.menu)

    cdef bint choose(self, int action, Move* move) noexcept:
        cdef Choice choice = self.menu.choices[action]
        if choice.then == OPEN:
            move[0] = choice.move
            return True
        self.menu.begun = choice
        self.enter(choice.then)
        return False

    cdef int write(self, int viewer, float* observation, int8_t* mask) except -1:
        cdef const Menu* menu = &self.menu
        cdef Menu in_fog
        cdef State* view = NULL
        if menu.state.board.rules.fog:
            view = clone_state(menu.state)
            if view == NULL:
                raise MemoryError
            hide_board(view, viewer)
            in_fog, menu = self.menu, &in_fog
            in_fog.state = view
            if is_foreign_view(view, view.turn.mover):
                in_fog.stage = OPEN
        memset(observation, 0, self.observation_size * sizeof(float))
        cdef float* out = write_territories(menu, viewer, observation)
        out = write_players(menu.state, viewer, out)
        write_game(menu, viewer, out)
        if self.has_settings:
            write_settings(menu, viewer, out + GAME_COLUMNS + self.continents)
        free(view)
        if viewer == self.menu.state.turn.mover and self.menu.state.turn.phase != OVER:
            memcpy(mask, self.menu.mask, self.actions)
        else:
            memset(mask, 0, self.actions)
        return 0
