"""Gives any dice a battle model, with forecasts that are tabled from their exact endings."""

from libc.math cimport M_SQRT2, sqrt
from libc.stdlib cimport free, malloc
from libc.string cimport memcmp

from searchrisk._core.base.elementary cimport erfc
from searchrisk._core.battle.dice cimport (
    BATTLE_MODELS,
    MODEL_DICE,
    STANDARD_MODELS,
    BattleModel,
    Dice,
    DiceRule,
    Model,
    full_pairs,
    full_roll,
    mean_loss,
)
from searchrisk._core.battle.endings cimport (
    Assault,
    Ending,
    assault_endings,
    battle_endings,
    most_endings,
)
from searchrisk._core.battle.forecast cimport (
    CONQUEST,
    CONQUEST_COSTS,
    DEFEAT,
    DEFENSE_COSTS,
    EXCHANGE_RATES,
    FITS,
    FORECAST_SIZE,
    TALLIED_SIDES,
    WIN_CHANCES,
    Fit,
    Side,
    TalliedSide,
    Tally,
    tallied_sides,
)

from threading import RLock
from weakref import WeakValueDictionary


cdef enum:
    MOST_LOPSIDED = 100  # armies that one side loses for each of the other's
    VAST = 2 * FORECAST_SIZE + 30  # times that rate, a side that cannot lose a tabled battle
    FITTED_ARMIES = 300
    SIDE_COUNT = 2 * FORECAST_SIZE * FORECAST_SIZE

cdef double UNLIKELY = 1e-6  # of a side; a float's sums could not tell such an ending from none

cdef object IN_USE = WeakValueDictionary()
cdef object LOCK = RLock()


def battle_model(DiceRule rule not None):
    """Equal dice share a model. Raises ValueError for dice that no game can be played with."""
    with LOCK:
        return find_model(rule)


cdef Model find_model(DiceRule rule):
    cdef Model model
    cdef int number
    for number in range(BATTLE_MODELS):
        if memcmp(&MODEL_DICE[number], &rule.dice, sizeof(Dice)) == 0:
            return IN_USE.get(number) or hold(number)
    check_dice(&rule.dice)
    for number in range(STANDARD_MODELS, BATTLE_MODELS):
        if number not in IN_USE:
            model = hold(number)
            fill_model(number, &rule.dice)
            return model
    raise ValueError(f"a process holds games with at most {BATTLE_MODELS} kinds of dice at once")


cdef Model hold(int number):
    cdef Model model = Model.__new__(Model)
    model.number = number
    IN_USE[number] = model
    return model


cdef double exchange_rate(const Dice* dice) noexcept:
    return mean_loss(dice) / (full_pairs(dice) - mean_loss(dice))


cdef check_dice(const Dice* dice):
    cdef const double* roll
    cdef int attack, defense
    for attack in range(1, dice.attack + 1):
        for defense in range(1, dice.defense + 1):
            roll = dice.chance[attack][defense]
            if not (roll[0] and roll[min(attack, defense)]):
                raise ValueError(
                    f"with {attack} against {defense} of these dice, the "
                    f"{'defender' if roll[0] else 'attacker'} is sure to lose an army"
                )
    if not 1.0 / <int>MOST_LOPSIDED <= exchange_rate(dice) <= MOST_LOPSIDED:
        raise ValueError(f"one side would lose over {MOST_LOPSIDED} armies for each of the other's")


cdef fill_model(BattleModel model, const Dice* dice):
    cdef size_t size = SIDE_COUNT * (sizeof(TalliedSide) + FORECAST_SIZE * sizeof(Tally))
    cdef int most = VAST * MOST_LOPSIDED
    cdef Ending* endings = <Ending*>malloc(most_endings(most, most) * sizeof(Ending))
    try:
        TALLIED_SIDES[model] = TALLIED_SIDES[model] or <TalliedSide*>malloc(size)
        if endings == NULL or TALLIED_SIDES[model] == NULL:
            raise MemoryError
        MODEL_DICE[model] = dice[0]
        EXCHANGE_RATES[model] = exchange_rate(dice)
        fill_battles(model, endings)
        fill_costs(model, endings)
        fit_curve(model, endings)
    except MemoryError:
        MODEL_DICE[model].attack = 0  # so that no dice match the half-filled model
        raise
    finally:
        free(endings)


cdef int counted(int count) except -1:
    if count < 0:
        raise MemoryError
    return count


cdef inline int winners_losses(Ending ending, int attackers, int defenders) noexcept:
    return defenders - ending.defenders if ending.defenders else attackers + 1 - ending.stack


cdef Side sum_side(const Ending* endings, int count, int side, int attackers, int defenders):
    cdef double chance = 0, losses = 0
    cdef int i
    for i in range(count):
        if (endings[i].defenders > 0) == side:
            chance += endings[i].chance
            losses += endings[i].chance * winners_losses(endings[i], attackers, defenders)
    return Side(chance, losses / chance if chance else 0)


cdef int tally_side(const Ending* endings, int count, int side, Side whole, Tally* tally) noexcept:
    """Of shares of the side's chance, by the winner's losses. Returns the steps."""
    cdef double chance = 0, losses = 0, squares = 0, share
    cdef int i, at, steps = 0
    tally[0] = Tally(0, 0, 0)
    for i in range(count):
        at = count - 1 - i if side else i
        if (endings[at].defenders > 0) == side and endings[at].chance > UNLIKELY * whole.chance > 0:
            share = endings[at].chance / whole.chance
            chance += share
            losses += share * steps
            squares += share * steps * steps
            steps += 1
            tally[steps] = Tally(chance, losses, squares)
    return steps


cdef fill_battles(BattleModel model, Ending* endings):
    cdef Tally* tally = <Tally*>(TALLIED_SIDES[model] + <int>SIDE_COUNT)
    cdef TalliedSide* sides
    cdef Side whole
    cdef int attackers, defenders, count, side, steps
    for attackers in range(1, FORECAST_SIZE):
        WIN_CHANCES[model][attackers][0] = 1
        for defenders in range(1, FORECAST_SIZE):
            count = counted(battle_endings(model, attackers + 1, defenders, 1, endings))
            sides = tallied_sides(model, attackers, defenders)
            for side in range(2):
                whole = sum_side(endings, count, side, attackers, defenders)
                steps = tally_side(endings, count, side, whole, tally)
                sides[side] = TalliedSide(whole, tally, steps)
                tally += steps + 1
            WIN_CHANCES[model][attackers][defenders] = sides[<int>CONQUEST].whole.chance


cdef fill_costs(BattleModel model, Ending* endings):
    """What a loser of each size costs a winner who cannot run short."""
    cdef int attackers = <int>(<int>VAST * max(EXCHANGE_RATES[model], 1))
    cdef int defenders = <int>(<int>VAST / min(EXCHANGE_RATES[model], 1))
    cdef int loser, count
    for loser in range(1, FORECAST_SIZE):
        count = counted(battle_endings(model, attackers + 1, loser, 1, endings))
        CONQUEST_COSTS[model][loser] = sum_side(endings, count, CONQUEST, attackers, loser).losses
        count = counted(battle_endings(model, loser + 1, defenders, 1, endings))
        DEFENSE_COSTS[model][loser] = sum_side(endings, count, DEFEAT, loser, defenders).losses


cdef fit_curve(BattleModel model, Ending* endings):
    """The variances are those of a roll. The lead makes one even battle of true dice exact."""
    cdef const Dice* dice = &MODEL_DICE[model]
    cdef double rate = EXCHANGE_RATES[model], loss = mean_loss(dice), variance = 0, certain = 1
    cdef int lost
    for lost in range(full_pairs(dice) + 1):
        variance += full_roll(dice)[lost] * ((1 + rate) * (lost - loss)) ** 2
    cdef Fit fit = Fit(0, variance / (2 * loss), variance / (2 * (full_pairs(dice) - loss)))
    cdef int weaker = max(8, <int>(<int>FITTED_ARMIES / (1 + max(rate, 1 / rate))))
    cdef int attackers = <int>(weaker * max(rate, 1)), defenders = <int>(weaker / min(rate, 1))
    cdef Assault assault = Assault(&certain, 1, attackers + 1, defenders, 1)
    cdef int count = counted(assault_endings(dice, &assault, endings))
    cdef double spread = sqrt(fit.attacker_variance * attackers + fit.defender_variance * defenders)
    cdef double win = sum_side(endings, count, CONQUEST, attackers, defenders).chance
    fit.lead = normal_quantile(win) * spread - (attackers - rate * defenders)
    FITS[model] = fit


cdef double normal_quantile(double chance) noexcept:
    cdef double point = 0, step = 4
    for _ in range(30):
        point += step if erfc(-point / M_SQRT2) / 2 < chance else -step
        step /= 2
    return point
