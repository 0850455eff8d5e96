"""The answer of an exact search: its best moves become a policy, described as any other is."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX
from libc.stdlib cimport free
from libc.string cimport memset

from searchrisk._core.advice.adviser cimport MOST_THREADS, NODES_A_SECOND, Adviser
from searchrisk._core.advice.candidates cimport MOST_COMPARED
from searchrisk._core.advice.description cimport Advice, Plays, describe_turn
from searchrisk._core.advice.rollout cimport GIVES_UP, is_same_turn
from searchrisk._core.advice.threats cimport threats_after
from searchrisk._core.base.elementary cimport pow
from searchrisk._core.battle.dice cimport Ending
from searchrisk._core.eval.evaluator cimport Evaluator
from searchrisk._core.exact.moves cimport Choice
from searchrisk._core.exact.transpositions cimport Entry, Transpositions, begin_generation, probe
from searchrisk._core.exact.tree cimport DEEPEST, ExactSearch
from searchrisk._core.game.board cimport MAX_PLAYERS, NOBODY
from searchrisk._core.game.game cimport Game, snapshot, write_move
from searchrisk._core.game.legal cimport objection
from searchrisk._core.game.rules cimport Luck, Move, Undo, do_move, undo_move
from searchrisk._core.game.sides cimport team_size
from searchrisk._core.search.outcomes cimport luck_of
from searchrisk._core.search.team cimport Team, Worker, now
from searchrisk._core.search.turn_policy cimport TurnPolicy, add_move

from searchrisk._core.game.board import within

cdef double RARE = 0.004  # a line this unlikely is judged where it stands


cdef struct Deepening:
    int depth  # that the leader completed
    int most_depth
    const Move* asked
    int asked_count


cdef int deepen(Worker worker, void* context) except -1 nogil:
    cdef Deepening* job = <Deepening*>context
    cdef int depth = (<ExactSearch>worker).deepen(job.most_depth, job.asked, job.asked_count)
    if worker.next_signal_check < INFINITY:
        job.depth = depth
    return 0


@cython.final
cdef class ExactAdviser:
    """Keeps its table's memory between searches. Call `configure` first."""

    cdef Adviser describer
    cdef Team team
    cdef ExactSearch leader
    cdef Transpositions table
    cdef double[<int>MAX_PLAYERS] chances

    def __cinit__(self):
        self.describer = Adviser()

    def __dealloc__(self):
        free(self.table.memory)

    def configure(
        self, Evaluator evaluator not None, int threads=1, bint prunes=True, bint transposes=True
    ):
        cdef ExactSearch search
        self.describer.configure(evaluator, params={"imagined_surprise": 0})
        within("threads", threads, 1, MOST_THREADS)
        self.team = Team([ExactSearch() for _ in range(threads)])
        self.leader = <ExactSearch>self.team.leader
        for search in self.team.workers:
            search.evaluator, search.table, search.is_shared = evaluator, &self.table, threads > 1
            search.prunes, search.transposes = prunes, transposes
        return self

    def cut_short(self):
        self.team.budget.interrupted = True

    cdef int follow(self, TurnPolicy* policy, Move move, int depth, double reach) except -1:
        """Adds the table's best moves to the policy, and sums the chances where they end."""
        cdef ExactSearch search = self.leader
        cdef int first = search.ending_count, count = search.list_endings(move), index, seat
        cdef int serial = search.state.turn.serial
        cdef double[<int>MAX_PLAYERS] chances
        cdef Ending ending
        cdef Entry entry
        cdef Luck luck
        cdef Undo undo
        add_move(policy, search.state, move)
        search.ending_count += count
        for index in range(first, first + count):
            ending = search.endings[index]
            luck = luck_of(ending.stack, ending.defenders)
            do_move(search.state, move, &luck, &undo)
            probe(&self.table, search.node_key(depth - 1), &entry)
            # The same hand may lie in other slots on another path, so a stored trade may not fit.
            if is_same_turn(search.state, search.hero, serial) and entry.has_move and (
                (reach * ending.chance > RARE or index == first)
                and objection(search.state, entry.move) == NULL
            ):
                self.follow(policy, entry.move, depth - 1, reach * ending.chance)
            elif reach * ending.chance > RARE * RARE:
                search.evaluator.win_chances(&search.observer, search.state, NOBODY, chances)
                for seat in range(<int>MAX_PLAYERS):
                    self.chances[seat] += reach * ending.chance * chances[seat]
            undo_move(search.state, &undo)
        search.ending_count = first
        return 0

    def analyse(self, Game game not None, asked=(), *, time=None, depth=None, nodes=None):
        """As report.analyse, but each entry of `asked` is one move. May raise MemoryError."""
        cdef Move[<int>MOST_COMPARED] moves
        cdef int count = within("moves", len(asked), 0, MOST_COMPARED)
        cdef Deepening job = Deepening(0, DEEPEST, &moves[0], count)
        cdef double seconds = INFINITY if time is None else 0.9 * time
        cdef long long most_nodes = INT64_MAX if nodes is None else nodes
        cdef ExactSearch search
        job.most_depth = DEEPEST if depth is None else within("depth", depth, 1, DEEPEST)
        for index, move in enumerate(asked):
            moves[index] = game.legal(move)
        self.describer.begin(game.state)
        for search in self.team.workers:
            search.begin(self.describer.root)
        if not begin_generation(&self.table, min(
            most_nodes, seconds * NODES_A_SECOND * self.team.threads, 1000 * pow(5, job.most_depth)
        )):
            raise MemoryError
        self.team.begin()
        self.team.allow(now() + seconds, most_nodes)
        with nogil:
            self.team.work(deepen, &job, True)
        self.team.raise_interruption()
        return self.answer(snapshot(game.packed, self.describer.root), job.depth)

    cdef dict answer(self, Game view, int depth):
        cdef ExactSearch search = self.leader
        cdef const Choice* best = search.choices.items
        cdef int sharers = team_size(view.state.board, search.hero)
        cdef Advice advice = Advice(self.describer.roller.evaluator, view)
        cdef Choice choice
        memset(self.chances, 0, sizeof(self.chances))
        self.follow(&advice.policy, best.move, depth, 1)
        value = best.value / sharers if best.is_searched else self.chances[search.hero]
        cdef Plays plays = Plays(1, 256, INFINITY, 1e9)
        turn = describe_turn(self.describer.roller, view, &advice.policy, GIVES_UP, plays)
        turn["figures"], plays.most = (value, 0.0, 0.0), 4
        turn["threats"] = threats_after(
            self.describer.roller, view, &advice.policy, GIVES_UP, plays
        )
        return {
            "chances": [self.chances[seat] for seat in range(view.state.board.players)],
            "turns": [turn],
            "asked": [],
            "first_moves": [(write_move(best.move), (value, 0.0, 0.0))] + [
                (write_move(choice.move), (min(choice.value / sharers, value), 0.0, 0.0))
                for choice in search.choices.items[1:search.choices.count] if choice.is_searched
            ],
            "advice": advice,
            "depth": depth,
            "nodes": self.team.count_nodes(),
            "is_settled": True,
        }
