"""The search as Python calls it: advice with its figures, and long rollouts of given turns."""

from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX
from libc.stdlib cimport free, malloc

from searchrisk._core.advice.adviser cimport (
    ALL_VALUES,
    COSTS,
    EFFORT_A_DEPTH,
    MOST_DEPTH,
    Adviser,
    Question,
    nodes_in,
)
from searchrisk._core.advice.candidates cimport (
    MOST_COMPARED,
    Candidate,
    Candidates,
    Line,
    settle_candidates,
)
from searchrisk._core.advice.comparison cimport chance_at_end, rehearse_turns, slope_at
from searchrisk._core.advice.description cimport Advice, Plays, describe_turn
from searchrisk._core.advice.rollout cimport LEARNS, Sample
from searchrisk._core.advice.threats cimport threats_after
from searchrisk._core.base.elementary cimport hypot, log, pow
from searchrisk._core.base.rng cimport Rng
from searchrisk._core.game.game cimport Game, snapshot, write_move
from searchrisk._core.game.sides cimport team_size
from searchrisk._core.game.state cimport OVER
from searchrisk._core.routes.plans cimport Plan, add_step, step_for
from searchrisk._core.search.options cimport LIKELY
from searchrisk._core.search.team cimport now

from searchrisk._core.game.board import within

cdef enum:
    MOST_TURNS = 6
    NODES_A_PLAY = 10  # of the search, for each play that describes its turns
    LEAST_PLAYS = 32  # where the search is large enough for so many, however long they take
    MOST_PLAYS = 2048
    MOST_THREAT_PLAYS = 48
    ROLLOUT_PLAYS = 256
    ROLLOUT_SEARCH = 4000  # nodes, for each turn that is rolled out at length

cdef double REPORT_SHARE = 0.15  # of the time
cdef double SHORTEST_REPORT = 0.004, LONGEST_REPORT = 0.06  # seconds
cdef double LEAST_SIZE = 500, NODES_A_DEPTH = 1000  # the latter grows with its cube
cdef double LARGEST_SIZE = 100000  # a larger search is described no better
cdef double CHOICE_ERROR = 0.04  # in log odds: what a longer search changes by finding other turns
cdef double REPLY_ERROR = 0.07  # and by imagining better replies, which moves all turns alike
cdef double TO_95_PERCENT = 1.96


cdef class Openings:
    """Each is a list of (game, move). Its first move is checked, and the rest must be legal."""

    cdef Plan* items
    cdef int count

    def __cinit__(self, Game start not None, openings):
        cdef Game game
        cdef Plan* plan
        if start.state.turn.phase == OVER:
            raise ValueError("the game is over")
        self.count = within("openings", len(openings), 0, MOST_COMPARED)
        self.items = <Plan*>malloc((self.count + 1) * sizeof(Plan))
        if self.items == NULL:
            raise MemoryError
        for index, steps in enumerate(openings):
            plan = &self.items[<int>index]
            plan.length = 0
            start.legal(steps[0][1])
            for game, move in steps:
                add_step(plan, step_for(game.state, game.legal(move)))
            plan.binding, plan.is_asked = plan.length, True

    def __dealloc__(self):
        free(self.items)


cdef class Report:
    cdef Adviser adviser
    cdef const Candidates* candidates
    cdef const Candidate* best
    cdef int hero, sharers
    cdef double size  # of the search, in nodes

    def __cinit__(self, Adviser adviser):
        self.adviser, self.candidates = adviser, adviser.candidates
        self.best, self.hero = adviser.candidates.ranked[0], adviser.root.turn.mover
        self.sharers = team_size(adviser.root.board, self.hero)

    cdef double chance_after(self, const Candidate* candidate, int seat):
        cdef double at_end = chance_at_end(candidate, seat), surprise = 0
        cdef int number
        for number in range(candidate.rollouts):
            surprise += candidate.samples[number].surprises[seat] / candidate.rollouts
        return max(at_end + candidate.trust * surprise, at_end / 100)

    cdef list chances(self):
        """Turns that are all one to the mover may not be so to the foes, who get their mean."""
        cdef const Candidate* candidate
        cdef double behind, weight
        cdef int seat
        chances = [0.0] * self.adviser.root.board.players
        for candidate in self.candidates.ranked[:self.candidates.count]:
            behind = (self.best.value - candidate.value) / max(self.best.error, 1e-9)
            weight = pow(2, -min(behind * behind, 50))
            for seat in range(len(chances)):
                chances[seat] += weight * self.chance_after(candidate, seat)
        return chances

    cdef tuple figures(self, double value, double gap_error):
        """(value, margin, the margin of its cost), for the mover's share of the side's chance."""
        cdef double slope = slope_at(value) * (value < 1)
        cdef double own = hypot(CHOICE_ERROR * slope, gap_error)
        cdef double shared = hypot(REPLY_ERROR * slope, self.best.error)
        return (
            max(min(value, self.best.value), 0) / self.sharers,
            TO_95_PERCENT * hypot(shared, own) / self.sharers,
            TO_95_PERCENT * own / self.sharers,
        )

    cdef tuple turn_figures(self, const Candidate* candidate):
        return self.figures(candidate.value, candidate.gap_error)

    cdef tuple line_figures(self, const Line* line):
        """A line that was not played gets the correction of the turn that is most like it."""
        cdef const Candidate* candidate
        cdef double usual_error = self.candidates.usual_error
        for candidate in self.candidates.ranked[:self.candidates.count if line.is_traced else 0]:
            if candidate.gist.likeness == line.gist.likeness:
                return self.figures(
                    candidate.value + min(line.value + line.caution - candidate.by_search, 0),
                    hypot(candidate.gap_error, usual_error / 2),
                )
        return self.figures(
            line.value + line.caution + self.candidates.usual_correction,
            hypot(usual_error, self.best.error)
        )

    cdef list first_moves(self):
        """Each with its figures. One move may come several times."""
        cdef const Candidate* candidate
        cdef const Line* line
        moves = [
            (write_move(candidate.gist.first), self.turn_figures(candidate))
            for candidate in self.candidates.ranked[:self.candidates.count]
        ]
        played = {move for move, _ in moves}
        for index in range(self.candidates.line_count):
            line = &self.candidates.lines[index]
            if line.is_opening and write_move(line.gist.first) not in played:
                moves.append((write_move(line.gist.first), self.line_figures(line)))
        return moves

    cdef Plays plays(self, double share, int least, int most, double deadline):
        """For that share of what describing may take."""
        most = <int>max(min(share * self.size / NODES_A_PLAY, most), 1)
        return Plays(min(least, most), most, share * (deadline - now()), share * self.size)

    cdef list turns(self, Game view, const Question* question, double deadline):
        """The best for each purpose, and the best that attacks the question's victim."""
        cdef Candidate* candidate
        cdef int victim = question.victim
        cdef bint is_breach
        cdef double share = 0.5 if question.want == ALL_VALUES else 0.1
        cdef int quiet = 0  # turns still to come, for which room is kept
        cdef double last_node = self.adviser.roller.nodes + 2 * self.size + LEAST_SIZE
        purposes, turns = set(), []
        for candidate in self.candidates.ranked[:self.candidates.count]:
            quiet += candidate.is_quiet
        for candidate in self.candidates.ranked[:self.candidates.count]:
            quiet -= candidate.is_quiet
            is_breach = victim >= 0 and (candidate.gist.victims >> victim) & 1
            if is_breach or not turns or (
                question.want == ALL_VALUES and candidate.gist.purpose not in purposes
                and len(turns) + quiet * (not candidate.is_quiet) < MOST_TURNS
                and now() < deadline and self.adviser.roller.nodes < last_node
            ):
                purposes.add(candidate.gist.purpose)
                turn = describe_turn(
                    self.adviser.roller, view, &candidate.policy, LEARNS,
                    self.plays(share / 4 if turns else share, LEAST_PLAYS, MOST_PLAYS, deadline),
                )
                turn["figures"] = self.turn_figures(candidate)
                if is_breach or not turns and (question.want == ALL_VALUES or victim >= 0):
                    turn["threats"] = threats_after(
                        self.adviser.roller, view, &candidate.policy, LEARNS,
                        self.plays(0.3, 2, MOST_THREAT_PLAYS, deadline),
                    )
                victim = -1 if is_breach else victim
                turns.append(turn)
        return turns


def analyse(
    Adviser adviser not None, Game game not None, asked=(), *, time=None, depth=None, nodes=None,
    bint only_costs=False, int victim=-1,
):
    """The answer, as report.pyi describes it. `asked` is as for `Openings`."""
    cdef Openings openings = Openings(game, asked)
    cdef double seconds = INFINITY if time is None else time, deadline = now() + seconds
    cdef Question question = Question(
        COSTS if only_costs else ALL_VALUES,
        max(seconds - min(SHORTEST_REPORT + REPORT_SHARE * seconds, LONGEST_REPORT), seconds / 2),
        INT64_MAX if nodes is None else nodes,
        MOST_DEPTH if depth is None else within("depth", depth, 1, MOST_DEPTH),
        openings.items, openings.count, victim, NULL, 0, INFINITY if nodes is None else nodes, 0, 0,
    )
    with nogil:
        adviser.think(game.state, &question)
    adviser.team.raise_interruption()
    cdef Report report = Report(adviser)
    cdef Game view = snapshot(game.packed, adviser.root)
    cdef Advice advice = Advice(adviser.roller.evaluator, view)
    cdef Candidate* items = adviser.candidates.items
    cdef Candidate* best = adviser.candidates.ranked[0]
    report.size = min(nodes_in(&question, game.state, 1), LARGEST_SIZE)
    report.size = min(report.size, NODES_A_DEPTH * question.depth ** 3)
    answer = {
        "chances": report.chances(),
        "first_moves": report.first_moves(),
        "asked": [report.turn_figures(&items[index]) for index in range(openings.count)],
        "advice": advice,
        "depth": <int>(log(max(adviser.effort, 1)) / log(EFFORT_A_DEPTH) + 1e-6),
        "nodes": adviser.team.count_nodes(),
        "is_settled": adviser.is_settled,
    }
    answer["turns"] = report.turns(view, &question, deadline)
    adviser.team.raise_interruption()
    advice.policy, best.policy = best.policy, advice.policy
    return answer


def roll_out(Adviser adviser not None, Game game not None, asked, int rounds, Rng seed, numbers):
    """For each of the rollouts' `numbers`, the mover's chance after each opening, less the luck."""
    cdef Openings openings = Openings(game, asked)
    cdef Question question = Question(
        COSTS, INFINITY, INT64_MAX, MOST_DEPTH, openings.items, openings.count, -1, NULL, 0,
        INFINITY, 0, 0,
    )
    cdef Candidate* candidate
    cdef Sample sample
    cdef int hero = game.state.turn.mover, number, index
    with nogil:
        adviser.begin(game.state)
        adviser.search(&question, LIKELY, INFINITY, ROLLOUT_SEARCH * (openings.count + 1))
        settle_candidates(adviser.candidates, adviser.roller)
        adviser.comparison.seed = seed
        rehearse_turns(&adviser.comparison, adviser.team, ROLLOUT_PLAYS, ROLLOUT_PLAYS)
    adviser.roller.reply_effort = adviser.roller.params.brief_effort
    rows = []
    for number in numbers:
        row = []
        rows.append(row)
        for index in range(openings.count):
            candidate = &adviser.candidates.items[index]
            with nogil:
                adviser.roller.roll_out(
                    adviser.root, &candidate.policy, seed, number, rounds, &sample
                )
            adviser.team.raise_interruption()
            row.append(chance_at_end(candidate, hero) + sample.surprises[hero])
    return rows
