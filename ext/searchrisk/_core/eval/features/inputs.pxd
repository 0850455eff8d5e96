# What an evaluator sees: a few numbers for each player and for the table, the same on every map.
#
# "Power" is armies, plus the next reinforcement, plus the worth of the hand. Amounts of armies are
# given as a multiple of the players' mean power, and bonuses as a multiple of their mean income.
# A weights file names its inputs, so add new ones at the end and never change what one means.

from searchrisk._core.game.board cimport MAX_PLAYERS


cpdef enum PlayerFeature:
    LOG_POWER
    LOG_ARMIES
    LOG_INCOME
    POWER_SHARE
    POWER_LEAD  # against the strongest other player
    INCOME_SHARE
    INCOME_LEAD
    INCOME_IN_ARMIES
    TERRITORY_SHARE
    TERRITORY_INCOME  # without rounding, so that each territory counts
    FEW_TERRITORIES
    BONUS
    SAFE_BONUS  # times the chance of holding each gate against the usual push
    SECURE_BONUS  # the same, against the whole reinforcement at the weakest gate
    SECURE_BONUS_IN_ARMIES
    BREAKABLE_BONUS  # of other players, where this one is the threat
    CLAIMS_BY_LAND
    CLAIMS_BY_FORCE
    CLAIMS_IN_ARMIES
    BEST_CLAIM  # favours continents that are small and have few gates
    CARDS
    SET_CHANCE
    HAND_WORTH
    REINFORCEMENT  # with the expected trade
    WAIT  # from 0, for the next to move, to 1
    MOVES_NEXT
    FRONT
    INLAND
    TYPICAL_STACK  # the size of the stack in which an average front army stands
    EXPOSED_TERRITORIES
    EXPECTED_LOSSES
    AT_RISK
    EXPECTED_CONQUESTS
    EASY_CARD
    TIED
    FREE
    PRESSURE  # from all hostile armies on the borders
    WORST_PRESSURE  # from the strongest neighbour, reinforced
    NEIGHBOURS
    DEATH_RISK  # within a round, and mostly before this player's turn
    BOUNTY_RISK  # the same, times the hand's worth
    KILL_CHANCE
    KILL_LOOT
    KILL_CASH  # from trades that a kill would allow at once
    GOAL_PROGRESS
    GOAL_REACH  # the force at hand against the goal's cost
    FINISH_CHANCE  # of reaching the goal next turn
    FINISHES_NOW  # how surely the next to move reaches it
    CAPITAL_SAFETY
    CAPITAL_GARRISON
    GUARDED_BONUS  # times the thinnest defense in depth, against the best rival stack anywhere
    BONUS_IN_REACH  # of continents not held, times the chance of taking them next turn
    PREY  # the best hand of a neighbour, times how far it is outnumbered
    IS_ENGINE  # this seat is known to play as well as the engine
    MUST_TRADE
    DUE_SET  # the worth of the set that it will be forced to trade, less for each turn until then
    MAIN_STACK
    ROAMING  # what is left, on average, of its best stack for each hostile territory
    KILL_PRICE  # the new armies that the best placed rival needs to kill it
    MEAN_KILL_PRICE
    TOUGHNESS  # the same, if the rivals' main stacks were busy
    PREY_PRICE  # the new armies that its cheapest kill needs
    EARLY_DANGER  # how near a rival who moves earlier is to killing it; 1 is an even chance
    LATE_DANGER  # and one who moves later
    PREY_NEARNESS
    TEMPTATION  # the most that a rival stands to gain by killing it, for the cost
    BEST_BARGAIN  # the most that it stands to gain in that way
    DUE_DANGER  # how near a rival is to killing it for its cards, with that forced set
    FIRST_KILL  # the chance that it makes the round's first kill
    CHAIN_KILLS  # further kills that it can expect with what the first one pays
    FIRST_CHAIN
    BONUS_AT_RISK  # from any rival's main stack, or a reinforced neighbour
    RAID_REACH  # the rivals' bonuses that it can break in those ways
    HUNTS_PLAYER  # these three are the kind of its mission, if that can be seen
    SEEKS_CONTINENTS
    SEEKS_LAND
    SECOND_STACK
    MOVES_LAST
    TWO_CARDS  # or more
    THREE_CARDS
    FOUR_CARDS
    LAND_LEAD  # in territories, against whoever else has most
    LATE_LEAD  # its side's lead in what ranks the sides, as the round limit nears
    CHEAPEST_CONQUEST
    LAND_IN_REACH  # the others' territories that it could take next turn, each on its own
    ARMIES_IN_REACH  # and the armies on them
    LAND_IN_DANGER  # its own that the best placed rival could take
    ARMIES_IN_DANGER
    ARMIES_IN_DANGER_NEXT  # from the next to move
    BONUS_IN_MARCH  # of continents not held, times the chance of taking them from afar
    BEST_BONUS_IN_MARCH
    CAPITAL_DANGER  # the best chance that a rival has of taking it
    CAPITALS_HELD
    HIDDEN_FINISH  # if its mission is unknown, the mean chance of completing one next turn
    HUNTED  # how near to killing it a rival is whose known mission that is
    LOG_TERRITORIES
    TEAM_POWER  # of its teammates
    TRUCE_POWER  # of those with whom it has a truce
    ALLY_MOVES_NEXT
    SCATTER  # the separate groups that its territories make
    LIKELY_FINISH  # HIDDEN_FINISH, with each mission as likely as the board makes it look
    LIKELY_PROGRESS  # towards the hidden missions for continents, weighted in that way
    GUESSED_LAND  # the share of its territories that fog hides
    PLAYER_FEATURES


cpdef enum TableFeature:
    FEW_PLAYERS
    DUEL
    SET_WORTH
    SET_GROWTH
    NO_SETS
    EARLY_CASH
    FAR_FORTIFY
    MANY_FORTIFIES
    FORTIFY_BANNED
    THREE_DICE
    TERRITORY_GOAL
    CAPITALS_GOAL
    MISSIONS_GOAL
    CROWDING  # armies for each territory
    GROWTH  # income against power
    MAP_SIZE
    DRAFTING
    HAS_ENGINE
    LATENESS  # 1 in the last round, and 0 long before
    STRONG_CAPITALS
    THREE_PLAYERS
    LOG_SET_WORTH
    MID_TURN  # the next to move has placed, and may go on attacking
    TEAMS
    TRENCH
    FOG
    FOG_WITH_TOTALS
    RANKED_BY_ARMIES  # times LATENESS
    TABLE_FEATURES


cdef struct Features:
    int count  # of players still in the game, who fill the rows in the order that they will move
    int seats[MAX_PLAYERS]
    float table[<int>TABLE_FEATURES]
    float players[MAX_PLAYERS][<int>PLAYER_FEATURES]
