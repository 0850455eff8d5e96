"""Packs a map, its rules and its seats into the flat arrays that the core reads."""

from cpython.bytearray cimport PyByteArray_AS_STRING

from searchrisk._core.base.rng cimport Rng, random_bits
from searchrisk._core.battle.dice cimport Model

from searchrisk._plumbing.ranges import whole_number

GOALS = {"world": WORLD, "territories": TERRITORY_COUNT, "capitals": CAPITALS, "missions": MISSIONS}


def within(name, value, least, most):
    """Guards the core's memory; the readers give users a friendlier message first."""
    return whole_number(value, name, least, most)


def with_portals(borders, portals):
    """A map's borders, with one from each portal to every other."""
    return tuple([
        tuple(sorted({*targets, *portals} - {source})) if source in portals else targets
        for source, targets in enumerate(borders)
    ])


cdef check_map(game_map):
    """The readers give only such maps, but a caller may have put one together."""
    everywhere = set(range(len(game_map.borders)))
    members = [t for continent in game_map.continents for t in continent.territories]
    if len(members) != len(everywhere) or set(members) != everywhere:
        raise ValueError("each territory must lie in exactly one continent")
    for source, targets in enumerate(game_map.borders):
        if source in targets or len(everywhere.intersection(targets)) != len(targets):
            raise ValueError(f"territory {source} must border other territories, each once")


cdef class PackedBoard:
    """Owns a Board. It never changes, so any number of games and threads may share it."""

    def __cinit__(
        self, game_map, rules, players, neutral=(), blizzards=(), missions=None, teams=(),
        truces=(), portals=(),
    ):
        cdef Board* board = &self.board
        cdef Rng rng = 0
        cdef int index
        self.buffers = []
        count = within("territories", len(game_map.borders), 1, MAX_TERRITORIES)
        board.territories = count
        board.continents = within("continents", len(game_map.continents), 1, MAX_CONTINENTS)
        board.players = within("players", players, 2, MAX_PLAYERS)
        board.words = (count + 63) // 64
        board.contenders = sum(1 << seat for seat in range(players) if seat not in neutral)
        within("players who move", count_bits(board.contenders), 2, MAX_PLAYERS)
        self.read_sides(teams, truces)

        closed = {within("blizzard", territory, 0, count - 1) for territory in blizzards}
        for index in closed:
            board.impassable[index] = True
        board.playable = count - len(closed)
        board.starting_armies = (
            (10 - count_bits(board.contenders)) * ((12 * board.playable + 50) // 100)
        )

        check_map(game_map)
        members = []
        for index, continent in enumerate(game_map.continents):
            board.bonus[index] = within("bonus", continent.bonus, -MAX_ARMIES, MAX_ARMIES)
            members.append([t for t in continent.territories if t not in closed])
            for territory in continent.territories:
                board.continent_of[territory] = index
        board.members = self.pack(members)
        within("portals", len(portals), 0, MAX_PORTALS)
        portals = {within("portal", territory, 0, count - 1) for territory in portals}
        self.read_borders([
            [] if source in closed else [target for target in targets if target not in closed]
            for source, targets in enumerate(with_portals(game_map.borders, portals))
        ])
        deck = game_map.deck
        if deck and len(deck.kinds) != count:
            raise ValueError("its deck needs one card for each territory")
        for index in range(count):
            board.card_kinds[index] = within("card", deck.kinds[index], 0, 2) if deck else index % 3
        board.wilds = within("wilds", deck.wilds, 0, MAX_WILDS) if deck else 2

        board.zobrist = <uint64_t*>self.allocate(count * (OWNERS + 1) * sizeof(uint64_t))
        for index in range(board.territories * (OWNERS + 1)):
            board.zobrist[index] = random_bits(&rng) | 1
        self.read_rules(rules)
        if board.rules.goal == MISSIONS:
            self.read_missions(missions)

    cdef void* allocate(self, size_t size) except NULL:
        buffer = bytearray(size + 1)
        self.buffers.append(buffer)
        return PyByteArray_AS_STRING(buffer)

    cdef Lists pack(self, lists) except *:
        cdef Lists packed
        cdef int end = 0
        packed.start = <int*>self.allocate((len(lists) + 1) * sizeof(int))
        packed.items = <int16_t*>self.allocate(sum(map(len, lists)) * sizeof(int16_t))
        for index, items in enumerate(lists):
            for item in items:
                packed.items[end] = item
                end += 1
            packed.start[index + 1] = end
        return packed

    cdef read_sides(self, teams, truces):
        cdef Board* board = &self.board
        cdef int last = board.players - 1, owner
        cdef unsigned everybody = (1 << OWNERS) - 1, members, seated = 0
        board.has_teams = len(teams) > 0
        for owner in range(<int>OWNERS):
            board.foes[owner] = everybody & ~(1u << owner)
            board.land_set[owner] = owner + OWNERS * board.has_teams
        for team in teams:
            members = sum({1 << within("teammate", seat, 0, last) for seat in team})
            if members & (seated | ~board.contenders) or members == board.contenders:
                raise ValueError("a team is of players who move, are in no other, and have a foe")
            seated |= members
            for owner in team:
                board.foes[owner] = everybody & ~members
                board.land_set[owner] = OWNERS + lowest_bit(members)
        for pair in truces:
            first, second = [within("truce", seat, 0, last) for seat in pair]
            board.truces[first] |= 1 << second
            board.truces[second] |= 1 << first

    cdef read_borders(self, exits):
        cdef Board* board = &self.board
        entries = [[] for _ in exits]
        links = [dict.fromkeys(targets, LINK_OUT) for targets in exits]
        overlooks = [set() for _ in exits]
        gates = set()
        for source, targets in enumerate(exits):
            for target in targets:
                entries[target].append(source)
                links[target][source] = links[target].get(source, 0) | LINK_IN
                if board.continent_of[target] != board.continent_of[source]:
                    overlooks[source].add(board.continent_of[target])
                    gates.add(target)
        for gate in gates:
            board.gates[board.continent_of[gate]] += 1
        board.exits = self.pack(exits)
        board.entries = self.pack(entries)
        board.links = self.pack([[t | marks for t, marks in link.items()] for link in links])
        board.overlooks = self.pack(overlooks)
        board.exit_sets = self.pack_sets(exits)
        board.link_sets = self.pack_sets(links)

    cdef uint64_t* pack_sets(self, lists) except NULL:
        cdef int words = self.board.words
        cdef uint64_t* sets = <uint64_t*>self.allocate(len(lists) * words * sizeof(uint64_t))
        cdef int index
        for index, items in enumerate(lists):
            for item in items:
                set_bit(sets + index * words, item)
        return sets

    cdef read_rules(self, rules):
        """`rules.number` checks a value against the list of options, and numbers a word."""
        cdef Rules* packed = &self.board.rules
        if isinstance(rules.cards, str):
            packed.cards = rules.number("cards")
        else:
            packed.cards = LISTED_CARDS
            packed.set_value_count = within("card values", len(rules.cards), 1, MAX_ARMIES)
            packed.set_values = <int*>self.allocate(len(rules.cards) * sizeof(int))
            for index, value in enumerate(rules.cards):
                packed.set_values[index] = within("card value", value, 0, MAX_ARMIES)
        values = [within("set value", value, 0, MAX_ARMIES) for value in rules.kind_values()]
        packed.kind_values = values
        packed.usual_kind_value = (sum(values) + 2 * values[3] + 3) // 6
        packed.card_bonus = rules.number("card_bonus")
        packed.forced_trades = rules.number("forced_trades")
        packed.cash_after_kill = rules.number("cash_after_kill")
        packed.fortify = rules.number("fortify")
        cdef Model usual = rules.dice().model(), capital = rules.dice(in_capital=True).model()
        self.buffers += [usual, capital]
        packed.battle, packed.capital_battle = usual.number, capital.number
        packed.goal = GOALS[rules.goal_kind]
        packed.goal_territories = within(
            "goal", rules.territories_to_win(self.board.playable), 1, MAX_TERRITORIES
        )
        packed.goal_capitals = within("goal", rules.capitals_to_win or 0, 0, MAX_PLAYERS)
        packed.any_kill_counts = rules.number("lost_target")
        packed.least_income = rules.number("least_income")
        packed.capital_income = rules.number("capital_income")
        packed.round_limit = rules.number("round_limit")
        packed.rank_by_armies = rules.number("rank_by")
        packed.setup_batch = rules.number("setup_batch")
        packed.neutral_batch = rules.number("neutral_batch")
        packed.trench = rules.number("trench")
        packed.fog = rules.number("fog")
        packed.shows_totals = rules.number("show_totals")
        packed.fortifies = rules.number("fortifies")
        packed.kill_bonus = rules.number("kill_bonus")
        packed.sets_rise_apart = rules.number("sets_rise")
        packed.through_teammates = rules.number("through_teammates")
        if packed.fog and packed.neutral_batch:
            raise ValueError("fog hides the territories that a neutral's armies would be placed on")

    cdef read_missions(self, deck):
        cdef MissionDeck* packed = &self.board.missions
        cdef int last = self.board.continents - 1
        packed.continent_cards = within("missions", len(deck.continents), 0, MAX_MISSIONS)
        for index, card in enumerate(deck.continents):
            packed.continents[index] = [within("continent", n, ANY_CONTINENT, last) for n in card]
        packed.territory_cards = within("missions", len(deck.territories), 0, MAX_MISSIONS)
        for index, card in enumerate(deck.territories):
            packed.territories[index] = [within("mission", n, 1, MAX_TERRITORIES) for n in card]
        packed.destroy_cards = deck.destroy > 0
        packed.fallback_armies = within("mission", deck.destroy_armies, 1, MAX_TERRITORIES)
        if packed.destroy_cards:
            self.board.rules.goal_territories = within("mission", deck.destroy, 1, MAX_TERRITORIES)
        elif packed.continent_cards + packed.territory_cards < count_bits(self.board.contenders):
            raise ValueError("it has fewer missions than there are players")
