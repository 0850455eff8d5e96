"""Weighs the lines played past each way, and chooses the way that needs the next one.

The search's values are the prior, and the lines correct them as far as their number warrants. That
also keeps the best of several noisy values from being overstated.
"""

from libc.math cimport NAN, isnan, sqrt
from libc.string cimport memset

from searchrisk._core.base.elementary cimport hypot

cdef enum:
    FEWEST_LINES = 5
    LAGGARD = 2  # when values are wanted, the best way gets at most this many times another's nodes
    PRIOR_LINES = 4  # the weight of params.line_noise against the measured noise

cdef double UNKNOWN = 1e9  # a variance
cdef double STILL_POSSIBLE = 1.7  # standard errors behind the best
cdef double CLOSE_ENOUGH = 0.004  # for a cost
cdef double NOT_WORTH_FINDING = 0.005  # in log odds
cdef double LEAST_SLOPE = 0.01


cdef struct Spread:
    double mean
    double squares  # about it, summed


cdef struct Estimate:  # of a trial's mean surprise
    double mean
    double variance
    double to_anchor  # the variance of its gap to the anchor's


cdef double slope_at(double chance) noexcept nogil:
    """The chance that a unit of log odds is worth there, with a floor for long shots."""
    return max(chance * (1 - chance), 0) + LEAST_SLOPE


cdef double corrected(const Trial* trial, double value) noexcept nogil:
    """A search's value also counts other aims than winning. So that it stays between 0 and 1, it
    moves less than the trial's chance does where it has less room."""
    cdef double chance = trial.way.expected
    if trial.correction > 0:
        return value + min(1 - value, 1 - chance) * min(trial.correction / max(1 - chance, 1e-9), 1)
    return value + min(value, chance) * max(trial.correction / max(chance, 1e-9), -1)


cdef void add_trial(Trials* trials, Way* way) noexcept nogil:
    cdef Trial* trial = &trials.items[trials.count]
    trial.way, way.trial = way, trials.count
    trial.begun = trial.done = trial.counted = trial.is_asked = 0
    trial.nodes = 0
    memset(trial.surprise_sums, 0, sizeof(trial.surprise_sums))
    trials.count += 1


cdef Spread spread_of(const Trial* trial, int count) noexcept nogil:
    """Of its first `count` surprises."""
    cdef double total = 0, squares = 0, surprise
    for surprise in trial.surprises[:count]:
        total += surprise
        squares += surprise * surprise
    return Spread(total / max(count, 1), max(squares - total * total / max(count, 1), 0))


cdef double pooled_variance(const Trials* trials, double slope) noexcept nogil:
    cdef double squares = PRIOR_LINES * (slope * trials.params.line_noise) ** 2
    cdef int index, freedom = PRIOR_LINES
    for index in range(trials.count):
        squares += spread_of(&trials.items[index], trials.items[index].done).squares
        freedom += max(trials.items[index].done - 1, 0)
    return squares / freedom


cdef Estimate estimate(const Trial* trial, const Trial* anchor, double pooled) noexcept nogil:
    """Where the two move together, the anchor's other lines tell how lucky these were."""
    cdef int count = trial.done, number
    if count == 0:
        return Estimate(0, UNKNOWN, UNKNOWN * (trial != anchor))
    cdef Spread own = spread_of(trial, count), shared = spread_of(anchor, count)
    cdef Spread whole = spread_of(anchor, anchor.done)
    cdef double prior = PRIOR_LINES * pooled, together = 0
    cdef double unsure = (whole.squares + prior) / (anchor.done - 1 + PRIOR_LINES) / anchor.done
    if trial == anchor:
        return Estimate(own.mean, unsure, 0)
    for number in range(count):
        together += (trial.surprises[number] - own.mean) * (anchor.surprises[number] - shared.mean)
    cdef double tie = min(max(together / (shared.squares + prior), 0), 1)
    cdef double rest = max(own.squares - tie * (2 * together - tie * shared.squares), 0) + prior
    rest /= (count - 1 + PRIOR_LINES) * count
    return Estimate(
        own.mean - tie * (shared.mean - whole.mean),
        rest + tie * tie * unsure,
        rest + (1 - tie) * (1 - tie) * unsure,
    )


cdef void weigh_evidence(Trials* trials) noexcept nogil:
    """The search errs for all ways alike, and for each by itself; more where lines differ more."""
    cdef Estimate[<int>MOST_TRIALS] found
    cdef Trial* trial
    cdef int index
    trials.anchor = 0
    for index in range(trials.count):
        if trials.items[index].done > trials.items[trials.anchor].done:
            trials.anchor = index
    cdef double slope = slope_at(trials.items[trials.anchor].way.expected)
    cdef double pooled = pooled_variance(trials, slope)
    cdef double doubt = (
        (slope * trials.params.least_error) ** 2 + pooled / trials.params.prior_worth
    )
    cdef double weights = 1 / doubt, common = 0, usual_slope = 1e-9, trust, shared
    for index in range(trials.count):
        usual_slope += (slope_at(trials.items[index].way.expected) - LEAST_SLOPE) / trials.count
        found[index] = estimate(&trials.items[index], &trials.items[trials.anchor], pooled)
        weights += 1 / (doubt + found[index].variance)
        common += found[index].mean / (doubt + found[index].variance)
    trials.usual_correction, trials.usual_error = common / weights, sqrt(doubt)
    for index in range(trials.count):
        trial = &trials.items[index]
        trust = trial.trust = doubt / (doubt + found[index].variance)
        # A way that is all but sure to win, or to lose, has little part in the others' error.
        shared = trials.usual_correction * min(
            (slope_at(trial.way.expected) - LEAST_SLOPE) / usual_slope, 1
        )
        trial.correction = (1 - trust) * shared + trust * found[index].mean
        trial.error = sqrt((1 - trust) * doubt + (1 - trust) ** 2 / weights)
        trial.gap_error = sqrt(
            2 * doubt * found[index].to_anchor / (2 * doubt + found[index].to_anchor)
        )
        trial.way.score = corrected(trial, trial.way.first.value)


cdef Trial* best_trial(Trials* trials) noexcept nogil:
    cdef Trial* best = trials.items
    cdef int index
    for index in range(trials.count):
        if trials.items[index].way.score > best.way.score:
            best = &trials.items[index]
    return best


cdef void prefer_short_wins(Trials* trials) noexcept nogil:
    """A detour on the way to a win can wait until the win has failed, so it must prove itself."""
    cdef const Trial* best = best_trial(trials)
    cdef Way* shortest = best.way
    cdef const Trial* trial
    cdef int index
    for index in range(trials.count):
        trial = &trials.items[index]
        if 0 < trial.way.winning_land < shortest.winning_land and best.way.score < (
            trial.way.score + STILL_POSSIBLE * hypot(trial.gap_error, best.gap_error)
        ):
            shortest = trial.way
    if shortest != best.way:
        shortest.score = best.way.score + 1e-9


cdef int choose_trial(Trials* trials) noexcept nogil:
    """Of the ways that may still be best, the one with fewest lines; -1 if none is needed.

    Its line has the number `begun - 1`.
    """
    cdef Trial* best = best_trial(trials)
    cdef Trial* trial
    cdef int index, chosen = -1
    cdef double hope
    cdef bint is_wanted
    cdef double trifle = NOT_WORTH_FINDING * slope_at(best.way.score)
    for index in range(trials.count):
        trial = &trials.items[index]
        hope = STILL_POSSIBLE * hypot(trial.gap_error, best.gap_error)
        is_wanted = trial.way.score + hope > best.way.score + trifle
        if trials.want == ALL_VALUES:
            is_wanted |= trial.begun < FEWEST_LINES or LAGGARD * trial.nodes < best.nodes
        elif trials.want == COSTS and trial.is_asked:
            is_wanted |= hope > CLOSE_ENOUGH
        if is_wanted and trial != best and (chosen < 0 or trial.begun < trials.items[chosen].begun):
            chosen = index
    if chosen < 0 and trials.want != ALL_VALUES:
        return -1
    if chosen < 0 or best.begun <= trials.items[chosen].begun:
        chosen = best - trials.items
    trial = &trials.items[chosen]
    if trial.begun == trials.most_lines:
        return -1
    trial.surprises[trial.begun] = NAN
    trial.begun += 1
    return chosen


cdef void note_line(
    Trials* trials, int index, int number, const double* chances, double nodes
) noexcept nogil:
    cdef Trial* trial = &trials.items[index]
    cdef int seat
    for seat in range(<int>MAX_PLAYERS):
        trial.surprise_sums[seat] += chances[seat] - trial.way.chances[seat]
    trial.surprises[number] = chances[trials.hero] * trials.sharers - trial.way.expected
    trial.counted += 1
    trial.nodes += nodes
    while trial.done < trial.begun and not isnan(trial.surprises[trial.done]):
        trial.done += 1
    weigh_evidence(trials)
