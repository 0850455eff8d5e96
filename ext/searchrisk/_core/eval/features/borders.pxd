# Whole-number measures of the board, kept up to date from the territories that changed.

from libc.stdint cimport int64_t, uint8_t, uint64_t

from searchrisk._core.base.vectors cimport Lanes
from searchrisk._core.battle.dice cimport BattleModel
from searchrisk._core.game.board cimport MAX_CONTINENTS, MAX_TERRITORIES, MAX_WORDS, OWNERS
from searchrisk._core.game.state cimport State


cdef enum:
    REGION_WORDS = 2  # in a set of continents
    CERTAIN = 1024  # a chance of 1, as a whole number
    USUAL_PUSH = 3  # armies that any attacker can add first

# What a territory adds to its owner's tally. "Spare" armies are all but one.
cdef enum Measure:
    EXPOSED  # 1 if an opponent can attack it
    FRONT_ARMIES  # its spare armies, if it can attack anything
    LOSS_CHANCE  # that its strongest neighbour can take it
    ARMIES_AT_RISK  # its armies times that chance
    ATTACK_CHANCE  # that it can take its weakest neighbour
    SOFT_TARGETS  # 1 if that is nearly sure after the usual push
    TIED_ARMIES  # spare armies that face as many hostile ones
    FREE_ARMIES  # spare armies left after taking its weakest neighbour
    FACING  # from here, for each player: its spare armies, if it can attack that player
    MEASURES = 16


cdef struct Site:
    int armies  # as last seen, like the owner and dice
    int threat  # spare armies of its strongest hostile neighbour; -1 if it has none
    int weakest  # armies of the weakest territory it can attack; 0 if there is none
    uint8_t owner
    BattleModel battle
    uint8_t menace  # the owner of that strongest neighbour
    uint8_t facing  # a bit for each player it can attack
    int tally[MEASURES]
    Lanes beside  # each opponent's largest stack that can attack it; 0 for none
    float cost  # of taking it


cdef struct Region:  # a continent
    int armies[OWNERS]
    int outside[OWNERS]  # spare armies that can attack into it


cdef struct Borders:
    int tally[OWNERS][MEASURES]
    int64_t front_squares[OWNERS]  # of FRONT_ARMIES, to tell one stack from many small ones
    # By owner, a bit for each seat. Teammates, and those who keep a truce, leave each other alone.
    unsigned prey[OWNERS]
    unsigned hunters[OWNERS]
    Lanes barred[OWNERS]  # 1 for each player who leaves that owner alone
    unsigned playing  # the seats for which those hold; 0 if there is no truce that could lapse
    uint64_t stale_regions[REGION_WORDS]  # the reader clears these two
    uint64_t stale_sites[<int>MAX_WORDS]
    Region regions[MAX_CONTINENTS]
    Site sites[MAX_TERRITORIES]


cdef void start_borders(Borders* borders, State* state) noexcept nogil
cdef void update_borders(Borders* borders, State* state) noexcept nogil
