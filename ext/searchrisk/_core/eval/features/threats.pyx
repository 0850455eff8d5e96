"""The features that foresee the coming round: who can kill whom."""

from searchrisk._core.eval.features cimport inputs as feature
from searchrisk._core.eval.features.kill_prices cimport KillPrices
from searchrisk._core.eval.features.turn_order cimport (
    Player,
    beats,
    campaign_chance,
    hunts,
    per_spread,
    worth_after,
)
from searchrisk._core.game.board cimport MAX_PLAYERS
from searchrisk._core.game.cards cimport FULL_HAND

cdef float FAR = 1e12
cdef float DEAREST = 3  # prices are cut off at this multiple of the mean power
cdef float UNLIKELY = 0.02  # a chain of kills is followed while its chance is higher


cdef struct Round:  # by row
    const TurnOrder* order
    const KillPrices* prices
    float alive[<int>MAX_PLAYERS]  # the chance of that, after the turns looked at so far
    float scale[<int>MAX_PLAYERS]  # how fast the chance of killing it grows with each army


cdef inline float clip(float value, float least, float most) noexcept nogil:
    return min(max(value, least), most)


cdef inline void raise_to(float* row, int index, float value) noexcept nogil:
    row[index] = max(row[index], value)


cdef inline float price_now(const Round* round, int killer, int victim) noexcept nogil:
    cdef const TurnOrder* order = round.order
    return round.prices.now[order.players[victim].seat].of[order.players[killer].seat]


cdef inline float price_without_stack(const Round* round, int killer, int victim) noexcept nogil:
    cdef const TurnOrder* order = round.order
    return round.prices.later[order.players[victim].seat].of[order.players[killer].seat]


cdef inline float growth_before(const Round* round, int killer, int victim) noexcept nogil:
    return round.order.players[victim].growth if victim < killer else 0


cdef inline int cards_at_stake(const Round* round, int killer, int victim) noexcept nogil:
    cdef int cards = round.order.players[victim].cards
    return cards if victim > killer else cards + 1 - 3 * (cards >= FULL_HAND)


cdef inline void begin_row(float* out, Round* round, int row) noexcept nogil:
    cdef const TurnOrder* order = round.order
    cdef const Player* player = &order.players[row]
    cdef int index
    for index in range(<int>feature.DEATH_RISK, <int>feature.KILL_CASH + 1):
        out[index] = 0
    for index in range(<int>feature.KILL_PRICE, <int>feature.FIRST_CHAIN + 1):
        out[index] = 0
    out[<int>feature.KILL_PRICE] = out[<int>feature.PREY_PRICE] = DEAREST
    round.alive[row], round.scale[row] = not order.drafting, per_spread(player.defense)


cdef inline void describe_prices(
    float* out, float* prey, const Round* round, int killer, int victim, float per_rival
) noexcept nogil:
    cdef float per_power = round.order.per_power
    cdef float price = clip(price_now(round, killer, victim) * per_power, -1, DEAREST)
    prey[<int>feature.KILL_PRICE] = min(prey[<int>feature.KILL_PRICE], price)
    prey[<int>feature.MEAN_KILL_PRICE] += price * per_rival
    prey[<int>feature.TOUGHNESS] += per_rival * clip(
        price_without_stack(round, killer, victim) * per_power, 0, DEAREST
    )
    out[<int>feature.PREY_PRICE] = min(out[<int>feature.PREY_PRICE], price)


cdef inline float danger_when_due(const Round* round, int killer, int victim) noexcept nogil:
    """Both save a little each turn until the killer must trade; the victim may trade first."""
    cdef const Player* hunter = &round.order.players[killer]
    cdef const Player* prey = &round.order.players[victim]
    cdef int wait = hunter.turns_to_due, turns = wait + (victim < killer)
    cdef float trades = prey.cards + turns > FULL_HAND
    cdef float margin = (
        hunter.fresh * (1 + <float>0.4 * wait) + hunter.due_set - price_now(round, killer, victim)
        - <float>0.4 * turns * prey.fresh - <float>0.9 * trades * prey.due_set
    )
    return (
        clip(1 + <float>0.5 * margin * round.scale[victim], 0, 2)
        * (1 - <float>0.15 * wait)
        * min(prey.cards + turns - 3 * trades, <float>8) * <float>0.25
    )


cdef inline float describe_hunt(
    float* out, float* prey, Round* round, int killer, int victim
) noexcept nogil:
    """Returns the chance that the killer can make this kill when its turn comes."""
    cdef const TurnOrder* order = round.order
    cdef const Player* hunter = &order.players[killer]
    cdef float scale = round.scale[victim], defense = order.players[victim].defense
    cdef float margin = (
        hunter.fresh - price_now(round, killer, victim) - growth_before(round, killer, victim)
    )
    cdef float nearness = clip(
        1 + <float>0.5 * (margin + hunter.set_chance * hunter.next_set) * scale, 0, 2
    )
    cdef float loot = cards_at_stake(round, killer, victim) * hunter.next_set * <float>(1.0 / 3)
    loot += order.kill_bonus
    cdef float bargain = min(
        loot / (defense + <float>0.3 * (price_without_stack(round, killer, victim) + 6)), DEAREST
    )
    cdef float chance = campaign_chance(hunter, margin, hunter.next_set, scale)
    chance *= round.alive[victim] * round.alive[killer]
    # A kill that does not pay is seldom made, and so leaves the victim to the next player.
    round.alive[victim] -= <float>0.7 * chance * clip(3 * bargain - <float>0.5, 0, 1)
    bargain *= 2 * min(nearness, <float>1.5)

    raise_to(prey, <int>feature.EARLY_DANGER + (victim < killer), nearness)
    raise_to(prey, <int>feature.TEMPTATION, bargain)
    raise_to(prey, <int>feature.DUE_DANGER, danger_when_due(round, killer, victim))
    prey[<int>feature.DEATH_RISK] += (
        (1 - prey[<int>feature.DEATH_RISK]) * chance * (1 if victim > killer else <float>0.4)
    )
    raise_to(out, <int>feature.PREY_NEARNESS, nearness)
    raise_to(out, <int>feature.BEST_BARGAIN, bargain)
    raise_to(out, <int>feature.KILL_CHANCE, chance)
    out[<int>feature.KILL_LOOT] += 2 * chance * loot * order.per_power
    return chance


cdef void describe_chain(
    float* out, const Round* round, const State* state, int killer, int victim, float chance
) noexcept nogil:
    """After the first kill, cashes the cards and takes the cheapest victim, again and again."""
    cdef const Player* hunter = &round.order.players[killer]
    cdef bint trades = hunter.set_chance > 0
    cdef int cards = hunter.cards - 3 * trades, other
    cdef unsigned out_of_game = 1u << killer
    cdef float sets = hunter.sets_before + trades, cash, price, least
    cdef float armies = hunter.fresh + trades * hunter.next_set - (
        price_now(round, killer, victim) + growth_before(round, killer, victim)
    )
    while chance > UNLIKELY:
        cards += cards_at_stake(round, killer, victim)
        cash = round.order.kill_bonus
        if cards >= state.board.rules.cash_after_kill:
            while cards >= FULL_HAND:
                cash += worth_after(state, hunter.seat, sets)
                cards, sets = cards - 3, sets + 1
        if out_of_game == 1u << killer:
            out[<int>feature.KILL_CASH] = chance * cash * round.order.per_power
        out_of_game |= 1u << victim
        least = FAR
        for other in range(round.order.count):
            price = growth_before(round, killer, other) + <float>0.5 * (
                price_now(round, killer, other) + price_without_stack(round, killer, other)
            )
            if price < least and not (out_of_game >> other) & 1 and hunts(
                round.order, killer, other
            ):
                victim, least = other, price
        armies = <float>0.7 * max(armies, <float>0) + cash - least
        chance *= beats(armies, <float>0.8 * round.scale[victim])
        out[<int>feature.CHAIN_KILLS] += chance


cdef void describe_kills(
    Features* features, const TurnOrder* order, const Observer* observer, const State* state
) noexcept nogil:
    """Players take their chance of each kill in turn order, so the first one has the best."""
    cdef Round round
    cdef float* out
    cdef float per_rival = <float>1 / max(order.count - 1, 1), no_kill = 1, no_chain = 1
    cdef float chance, appeal, best_appeal, best_chance
    cdef int killer, victim, best
    round.order, round.prices = order, &observer.prices
    for killer in range(order.count):
        begin_row(features.players[killer], &round, killer)
    for killer in range(order.count):
        out = features.players[killer]
        out[<int>feature.BOUNTY_RISK] = (
            out[<int>feature.DEATH_RISK] * 3 * order.players[killer].hand_worth * order.per_power
        )
        best, best_appeal, best_chance = 0, 0, 0
        for victim in range(order.count):
            if hunts(order, killer, victim):
                describe_prices(out, features.players[victim], &round, killer, victim, per_rival)
                chance = describe_hunt(out, features.players[victim], &round, killer, victim)
                appeal = chance * (cards_at_stake(&round, killer, victim) + 1)
                if appeal > best_appeal:
                    best, best_appeal, best_chance = victim, appeal, chance
        if best_chance > UNLIKELY:
            describe_chain(out, &round, state, killer, best, best_chance)
        out[<int>feature.FIRST_KILL] = no_kill * out[<int>feature.KILL_CHANCE]
        out[<int>feature.FIRST_CHAIN] = no_chain * min(out[<int>feature.CHAIN_KILLS], <float>1)
        no_kill -= out[<int>feature.FIRST_KILL]
        no_chain -= out[<int>feature.FIRST_CHAIN]
