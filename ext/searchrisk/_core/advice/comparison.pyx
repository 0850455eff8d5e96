"""Compares the candidates: by plays of each turn alone, and by sequential halving over rollouts.

The chance where a turn ends is the prior. Rollouts correct it as far as their number warrants,
which also keeps the best of several noisy values from being overstated.
"""

from libc.math cimport INFINITY, sqrt
from libc.stdint cimport INT64_MAX

from searchrisk._core.advice.candidates cimport rank_candidates
from searchrisk._core.advice.rollout cimport LEARNS, Roller, Sample
from searchrisk._core.base.elementary cimport hypot
from searchrisk._core.game.board cimport MAX_PLAYERS
from searchrisk._core.game.sides cimport team_size
from searchrisk._core.search.team cimport Worker, add_atomically, now

cdef enum:
    SEARCH_AS_PLAYS = 100  # without fog, a turn's searched value tells as much as so many plays
    USUAL_NOISE_WEIGHT = 4  # in rollouts, against the measured noise
    FINALISTS = 2

# Standard deviations, in log odds.
cdef double LEAST_ERROR = 0.03  # of a turn's value before rollouts, even where they all agree
cdef double USUAL_NOISE = 0.2  # of one rollout

cdef double UNKNOWN = 1e9  # a variance
cdef double STILL_POSSIBLE = 1.7  # standard errors behind the best
cdef double LEAST_LEFT = 0.001  # of a chance, after any rollouts
cdef double LEAST_SLOPE = 0.01
cdef double EVEN_DICE_GAIN = 0.3  # what they leave of the variance of a mean


cdef extern from *:
    bint swap_atomically "__sync_bool_compare_and_swap"(int64_t*, int64_t, int64_t) noexcept nogil


cdef struct Spread:
    double mean
    double squares  # about it, summed


cdef struct Estimate:  # of a candidate's mean surprise
    double mean
    double variance
    double to_anchor  # the variance of its gap to the anchor's


cdef double slope_at(double chance) noexcept nogil:
    """The chance that a unit of log odds is worth there, with a floor for long shots."""
    return max(chance * (1 - chance), 0) + LEAST_SLOPE


cdef inline int sharers_of(const Comparison* comparison) noexcept nogil:
    return team_size(comparison.root.board, comparison.root.turn.mover)


cdef double variance_of_plays(
    const Comparison* comparison, const Candidate* candidate
) noexcept nogil:
    """Of the mover's mean chance over them."""
    cdef int plays = max(candidate.plays, 1)
    cdef double mean = candidate.played[comparison.root.turn.mover] / plays
    cdef double variance = max(candidate.played_squares / plays - mean * mean, 0) / plays
    return variance if comparison.root.fog.hidden_count else EVEN_DICE_GAIN * variance


cdef void weigh_plays(const Comparison* comparison, Candidate* candidate) noexcept nogil:
    """The search's own figure rests on buckets, and on one guess at any fog.

    Many plays replace it, and so do fewer if they clearly disagree with it.
    """
    cdef int hero = comparison.root.turn.mover
    cdef double plays = candidate.plays
    cdef double gap = candidate.played[hero] / plays - candidate.searched[hero]
    cdef double weight = plays * plays / (plays * plays + SEARCH_AS_PLAYS * SEARCH_AS_PLAYS)
    if comparison.root.fog.hidden_count:
        weight = 1
    elif 4 * plays >= SEARCH_AS_PLAYS:
        weight = max(weight, 1 - 2 * variance_of_plays(comparison, candidate) / (gap * gap + 1e-4))
    candidate.weight_of_plays = weight
    candidate.at_end = min(chance_at_end(candidate, hero) * sharers_of(comparison), 1)


cdef double chance_at_end(const Candidate* candidate, int seat) noexcept nogil:
    return candidate.searched[seat] + candidate.weight_of_plays * (
        candidate.played[seat] / max(candidate.plays, 1) - candidate.searched[seat]
    )


cdef int rehearse_turns(Comparison* comparison, Team team, int least, int most) except -1 nogil:
    """Plays each turn so often, as the team's limits allow. Its policy learns as it goes."""
    cdef Candidates* candidates = comparison.candidates
    cdef int hero = comparison.root.turn.mover, number, seat
    cdef double[<int>MAX_PLAYERS] chances
    cdef Candidate* candidate
    cdef double deadline = team.budget.deadline
    cdef int64_t node_limit = team.budget.node_limit
    team.allow(INFINITY, INT64_MAX)
    for number in range(most):
        if team.leader.must_stop() or number >= least and (
            team.count_nodes() >= node_limit or now() >= deadline
        ):
            break
        for candidate in candidates.ranked[:candidates.count]:
            (<Roller>team.leader).rehearse(
                comparison.root, &candidate.policy, LEARNS, comparison.seed, number
            )
            (<Roller>team.leader).judge_world(hero, chances)
            for seat in range(<int>MAX_PLAYERS):
                candidate.played[seat] += chances[seat]
            candidate.played_squares += chances[hero] * chances[hero]
            candidate.plays += 1
            weigh_plays(comparison, candidate)
    return 0


cdef void end_at(Comparison* comparison, int64_t job) noexcept nogil:
    cdef int64_t end = comparison.end_job
    while job < end and not swap_atomically(&comparison.end_job, end, job):
        end = comparison.end_job


cdef int roll_out_some(Worker worker, void* context) except -1 nogil:
    """One thread's part of a stage. A row of rollouts, one for each turn, is not cut short."""
    cdef Comparison* comparison = <Comparison*>context
    cdef Candidate* candidate
    cdef int64_t job
    cdef int number
    while True:
        job = add_atomically(&comparison.next_job, 1)
        number = comparison.first + job // comparison.count
        candidate = comparison.active[job % comparison.count]
        if worker.must_stop() or job and job % comparison.count == 0 and (
            worker.budget.nodes >= comparison.node_limit or now() >= comparison.deadline
        ):
            end_at(comparison, job)
        if job >= comparison.end_job:
            return 0
        if not (<Roller>worker).roll_out(
            comparison.root, &candidate.policy, comparison.seed, number, comparison.rounds,
            &candidate.samples[number],
        ):
            end_at(comparison, job)


cdef int run_stage(Comparison* comparison, Team team, double share) except -1 nogil:
    """With that share of what is left of the team's limits."""
    cdef double time = now()
    cdef int64_t nodes = team.count_nodes()
    cdef Candidate* candidate
    comparison.deadline = time + share * (team.budget.deadline - time)
    cdef double nodes_left = min(team.budget.node_limit - nodes, 1LL << 60)
    comparison.node_limit = nodes + <int64_t>(share * nodes_left)
    comparison.first, comparison.next_job = comparison.active[0].rollouts, 0
    comparison.end_job = (comparison.most_rollouts - comparison.first) * comparison.count
    team.work(roll_out_some, comparison, False)
    for candidate in comparison.active[:comparison.count]:
        candidate.rollouts += comparison.end_job // comparison.count
    return 0


cdef void take_all(Comparison* comparison) noexcept nogil:
    cdef int index
    comparison.count = comparison.candidates.count
    for index in range(comparison.count):
        comparison.active[index] = comparison.candidates.ranked[index]


cdef int roll_out_all(Comparison* comparison, Team team) except -1 nogil:
    take_all(comparison)
    return run_stage(comparison, team, 1)


cdef void keep_better_half(Comparison* comparison) noexcept nogil:
    """Where no values are wanted, only those of it that may still be best."""
    cdef Candidates* candidates = comparison.candidates
    cdef int room = max((comparison.count + 1) // 2, <int>FINALISTS)
    cdef int rollouts = comparison.active[0].rollouts
    cdef const Candidate* best = candidates.ranked[0]
    cdef Candidate* candidate
    comparison.count = 0
    for candidate in candidates.ranked[:candidates.count]:
        if candidate.rollouts == rollouts and (candidate.is_kept or room > 0 and (
            not comparison.only_best or comparison.count == 0
            or candidate.value + STILL_POSSIBLE * candidate.gap_error > best.value
        )):
            comparison.active[comparison.count] = candidate
            comparison.count += 1
            room -= 1


cdef int halve(Comparison* comparison, Team team) except -1 nogil:
    """Each stage has an equal part of the budget, and half as many turns as the one before."""
    cdef int stages = 1
    take_all(comparison)
    while FINALISTS << (stages - 1) < comparison.count:
        stages += 1
    while stages and not (comparison.only_best and comparison.count == 1):
        run_stage(comparison, team, 1.0 / stages)
        weigh_evidence(comparison)
        keep_better_half(comparison)
        stages -= 1
    return 0


cdef inline double surprise_of(
    const Comparison* comparison, const Candidate* candidate, int number
) noexcept nogil:
    cdef const Sample* sample = &candidate.samples[number]
    return sharers_of(comparison) * (
        sample.surprises[comparison.root.turn.mover] + (1 - candidate.luck_weight) * sample.luck
    )


cdef double fit_luck_weight(const Candidate* candidate, int hero) noexcept nogil:
    """Luck is the evaluator's idea of the dice. Where that is wrong, taking it out adds noise."""
    cdef double count = candidate.rollouts, mean = 0, together = 0, squares = 1e-30
    cdef const Sample* sample
    cdef int number
    for number in range(candidate.rollouts):
        mean += candidate.samples[number].surprises[hero] / count
    for number in range(candidate.rollouts):
        sample = &candidate.samples[number]
        together += (sample.surprises[hero] - mean) * sample.luck
        squares += sample.luck * sample.luck
    return min(max(1 + together / squares * count / (count + USUAL_NOISE_WEIGHT), 0), 1)


cdef Spread spread_of(
    const Comparison* comparison, const Candidate* candidate, int count
) noexcept nogil:
    """Of its first `count` surprises."""
    cdef double total = 0, squares = 0, surprise
    cdef int number
    for number in range(count):
        surprise = surprise_of(comparison, candidate, number)
        total += surprise
        squares += surprise * surprise
    return Spread(total / max(count, 1), max(squares - total * total / max(count, 1), 0))


cdef double pooled_variance(const Comparison* comparison, double slope) noexcept nogil:
    cdef double squares = USUAL_NOISE_WEIGHT * (slope * USUAL_NOISE) * (slope * USUAL_NOISE)
    cdef int freedom = USUAL_NOISE_WEIGHT
    cdef const Candidate* candidate
    for candidate in comparison.candidates.ranked[:comparison.candidates.count]:
        squares += spread_of(comparison, candidate, candidate.rollouts).squares
        freedom += max(candidate.rollouts - 1, 0)
    return squares / freedom


cdef Estimate estimate(
    const Comparison* comparison, const Candidate* candidate, const Candidate* anchor, double pooled
) noexcept nogil:
    """Where the two move together, the anchor's other rollouts tell how lucky these were."""
    cdef int count = candidate.rollouts, number
    if count == 0:
        return Estimate(0, UNKNOWN, UNKNOWN * (candidate != anchor))
    cdef Spread own = spread_of(comparison, candidate, count)
    cdef Spread shared = spread_of(comparison, anchor, count)
    cdef Spread whole = spread_of(comparison, anchor, anchor.rollouts)
    cdef double prior = USUAL_NOISE_WEIGHT * pooled, together = 0
    cdef double unsure = (
        (whole.squares + prior) / (anchor.rollouts - 1 + USUAL_NOISE_WEIGHT) / anchor.rollouts
    )
    if candidate == anchor:
        return Estimate(own.mean, unsure, 0)
    for number in range(count):
        together += (surprise_of(comparison, candidate, number) - own.mean) * (
            surprise_of(comparison, anchor, number) - shared.mean
        )
    cdef double tie = min(max(together / (shared.squares + prior), 0), 1)
    cdef double rest = max(own.squares - tie * (2 * together - tie * shared.squares), 0) + prior
    rest /= (count - 1 + USUAL_NOISE_WEIGHT) * count
    return Estimate(
        own.mean - tie * (shared.mean - whole.mean),
        rest + tie * tie * unsure,
        rest + (1 - tie) * (1 - tie) * unsure,
    )


cdef double dice_variance(const Comparison* comparison, const Candidate* candidate) noexcept nogil:
    """Of the side's chance where the turn ends."""
    cdef int sharers = sharers_of(comparison)
    return candidate.weight_of_plays * variance_of_plays(comparison, candidate) * sharers * sharers


cdef void weigh_evidence(Comparison* comparison) noexcept nogil:
    """Gives each candidate its value and errors, and ranks them.

    The evaluator errs for all turns alike, and for each by itself; more where rollouts differ more.
    """
    cdef Candidates* candidates = comparison.candidates
    cdef Estimate[<int>MOST_CANDIDATES] found
    cdef Candidate* anchor = candidates.ranked[0]
    cdef Candidate* candidate
    cdef double slope = 0
    cdef int index
    for candidate in candidates.ranked[:candidates.count]:
        candidate.luck_weight = fit_luck_weight(candidate, comparison.root.turn.mover)
        if candidate.rollouts > anchor.rollouts:
            anchor = candidate
        slope = max(slope, slope_at(candidate.at_end))
    cdef double pooled = pooled_variance(comparison, slope)
    cdef double doubt = (slope * LEAST_ERROR) * (slope * LEAST_ERROR)
    doubt += pooled / comparison.params.prior_rollouts
    # The chance of a long shot is out by a factor, and not by points.
    doubt = min(doubt, (slope - LEAST_SLOPE) * (slope - LEAST_SLOPE) + 1e-18)
    cdef double weights = 1 / doubt, common = 0, usual_slope = 1e-9
    cdef double trust, shared, dice, own_doubt, scale
    for index in range(candidates.count):
        candidate = &candidates.items[index]
        usual_slope += (slope_at(candidate.at_end) - LEAST_SLOPE) / candidates.count
        found[index] = estimate(comparison, candidate, anchor, pooled)
        weights += 1 / (doubt + found[index].variance)
        common += found[index].mean / (doubt + found[index].variance)
    candidates.usual_correction, candidates.usual_error = common / weights, sqrt(doubt)
    for index in range(candidates.count):
        candidate = &candidates.items[index]
        dice = dice_variance(comparison, candidate)
        # Now and then the evaluator is far out, and a great surprise is a sign of that.
        own_doubt = doubt + found[index].mean * found[index].mean / 4
        trust = candidate.trust = own_doubt / (own_doubt + found[index].variance)
        # A turn that is all but sure to win, or to lose, has little part in the others' error.
        shared = candidates.usual_correction * min(
            (slope_at(candidate.at_end) - LEAST_SLOPE) / usual_slope, 1
        )
        candidate.value = candidate.at_end + (1 - trust) * shared + trust * found[index].mean
        # Less its luck, a rollout can end below 0 or above 1.
        candidate.value = min(
            max(candidate.value, candidate.at_end * LEAST_LEFT),
            1 - (1 - candidate.at_end) * LEAST_LEFT
        )
        # Near the ends of the scale, the same error in log odds is fewer points.
        scale = min(slope_at(candidate.value) / slope, 1)
        scale *= scale
        candidate.error = sqrt(scale * (1 - trust) * (own_doubt + (1 - trust) / weights) + dice)
        candidate.gap_error = sqrt(
            scale * 2 * doubt * found[index].to_anchor / (2 * doubt + found[index].to_anchor) + dice
        )
    rank_candidates(candidates)
    for candidate in candidates.ranked[1:candidates.count]:
        candidate.gap_error = hypot(candidate.gap_error, candidates.ranked[0].gap_error)
    candidates.ranked[0].gap_error = 0
