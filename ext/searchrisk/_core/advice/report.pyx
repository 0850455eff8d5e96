"""Turns the ranked ways into an answer: chances, turns, alternatives and threats."""

cimport cython
from libc.string cimport memset

from searchrisk._core.advice.aims cimport aims_of, hold_chance, threats_in
from searchrisk._core.advice.retreat cimport with_retreat
from searchrisk._core.advice.steps cimport likeliest_steps
from searchrisk._core.advice.trials cimport COSTS, Trial, Trials, has_lines, slope_at
from searchrisk._core.advice.ways cimport Way, first_move
from searchrisk._core.base.elementary cimport hypot, pow
from searchrisk._core.game.board cimport MAX_PLAYERS, Board
from searchrisk._core.game.game cimport snapshot, write_move
from searchrisk._core.game.legal cimport best_trade, trade_is_forced
from searchrisk._core.game.rules cimport FORTIFY, PLACE, TRADE, Move
from searchrisk._core.game.sides cimport are_foes
from searchrisk._core.game.state cimport PLACING
from searchrisk._core.search.budget cimport now
from searchrisk._core.search.candidates cimport KEEPS_CARDS, Candidate
from searchrisk._core.search.tree cimport Tree
from searchrisk._core.search.walks cimport add_chances

cdef enum:
    MOST_TURNS = 6
    MOST_UNTRIED_TURNS = 3

cdef double LEAST_CHANCE = 0.001  # a line less its luck can be below 0
cdef double TO_95_PERCENT = 1.96


@cython.final
cdef class Report:
    cdef Adviser adviser
    cdef Tree tree
    cdef Game game  # as the mover sees it
    cdef object extra_moves
    cdef const Way* best
    cdef double chance  # of the mover's side, by the best way
    cdef double error
    cdef double choice_error
    cdef dict options  # the best move for each territory or pair, with its figures

    cdef void add_foes(self, const Trial* trial, double weight, double* chances) noexcept:
        """Each foe's chance after the trial's way."""
        cdef double trust = trial.trust / max(trial.counted, 1), chance
        cdef int seat
        for seat in range(self.game.state.board.players):
            chance = trial.way.chances[seat]
            if chance and are_foes(self.game.state.board, self.tree.hero, seat):
                chances[seat] += weight * max(
                    chance + trust * trial.surprise_sums[seat], min(chance, LEAST_CHANCE)
                )

    cdef list chances(self):
        """Turns that are all one to the mover may not be so to the foes, who get their mean."""
        cdef const Trials* trials = &self.adviser.trials
        cdef const Trial* trial = &trials.items[self.best.trial]
        cdef double[<int>MAX_PLAYERS] chances
        cdef const Board* board = self.game.state.board
        cdef double others = 0, behind
        cdef int hero = self.tree.hero, seat, index
        self.chance = min(trial.way.expected + trial.correction, 1)
        self.chance = max(self.chance, min(trial.way.expected, LEAST_CHANCE))
        if self.adviser.is_exact and self.best.first.searched:
            self.chance = self.best.score
        if not self.adviser.is_exact and self.chance < 1:
            self.choice_error = slope_at(self.chance) * trials.params.choice_error
            self.error = hypot(trial.error, self.choice_error)
        memset(chances, 0, sizeof(chances))
        add_chances(self.tree, 1e-9, chances)  # in case every line is a win
        for index in range(trials.count):
            trial = &trials.items[index]
            behind = max(self.best.score - trial.way.score, 0) / max(self.error, 1e-9)
            if trial.counted or index == self.best.trial:
                self.add_foes(trial, pow(2, -min(behind * behind, 50)), chances)
        for seat in range(board.players):
            others += chances[seat] * are_foes(board, hero, seat)
        return [
            chances[seat] * (1 - self.chance) / (others or 1) if are_foes(board, hero, seat)
            else self.chance / self.tree.sharers
            for seat in range(board.players)
        ]

    cdef tuple figures(self, double score, double gap_error):
        """(value, margin, the margin of its cost), for the mover's share of the side's chance.

        A score also counts progress, so it is scaled to the best way's chance.
        """
        if self.adviser.is_exact:
            return max(min(score, self.chance), 0) / self.tree.sharers, 0.0, 0.0
        cdef double share = max(score, 1e-12) / max(self.best.score, 1e-12)
        return (
            self.chance * min(share, 1) / self.tree.sharers,
            TO_95_PERCENT * hypot(self.error, gap_error) / self.tree.sharers,
            TO_95_PERCENT * hypot(self.choice_error, gap_error) / self.tree.sharers,
        )

    cdef bint undervalues(self, const Way* way, tuple move):
        """Whether the move places a part of the armies, and a better rest may have been missed.

        That is so if the way, which is NULL for a bare move, had no trial or keeps a set.
        """
        cdef Move trade
        if move[0] != PLACE or move[3] == self.game.state.turn.to_place:
            return False
        if move in self.extra_moves or self.adviser.is_exact or way == self.best:
            return False
        return way == NULL or way.trial < 0 or (
            way.branch.restraint & KEEPS_CARDS and best_trade(self.game.state, &trade)
        )

    cdef offer(self, tuple move, tuple figures):
        option = move if move[0] == TRADE or move in self.extra_moves else move[:3]
        if option not in self.options or figures[0] > self.options[option][1]:
            self.options[option] = (move, *figures)

    cdef offer_reorderings(self, list steps, tuple figures):
        """Any of a turn's placements can come first, as long as an army is left for its trade."""
        cdef int most = self.game.state.turn.to_place
        cdef bint may_place = not trade_is_forced(self.game.state)
        moves = []
        for _, move, _ in steps:
            if move[0] not in (PLACE, TRADE):
                break
            moves.append(move)
        most -= any([move[0] == TRADE for move in moves])
        for kind, _, target, armies in moves:
            if kind == PLACE and may_place and most > 0:
                self.offer((kind, 0, target, min(armies, most)), figures)

    cdef dict turn(self, const Way* way):
        cdef Move first = first_move(way)
        if way == self.best and not self.adviser.is_exact:
            first = with_retreat(self.adviser.team, way)
        cdef Game end
        steps, end = likeliest_steps(self.adviser, self.game, way, first)
        figures = self.figures(way.score, way.gap_error)
        if way == self.best:
            figures = (self.chance / self.tree.sharers, *figures[1:])
        if not self.undervalues(way, steps[0][1]):
            self.offer(steps[0][1], figures)
            if not self.adviser.is_exact:
                self.offer_reorderings(steps, figures)
        aims = aims_of(self.tree, self.adviser.root, way)
        guards = [move for _, move, _ in steps if move[0] in (PLACE, FORTIFY)]
        if guards and not aims and self.game.state.turn.phase >= PLACING:
            target = max([(armies, target) for _, _, target, armies in guards])[1]
            aims = [("defend", target, hold_chance(end.state, target))]
        return {"steps": steps, "end": end, "aims": aims, "figures": figures}

    cdef list turns(self):
        """The best way for each purpose."""
        cdef bint is_tried = has_lines(&self.adviser.trials)
        cdef const Way* way
        purposes, turns = set(), []
        for way in self.adviser.ways.ranked[:self.adviser.ways.count]:
            if way.purpose not in purposes and (way.trial >= 0 or not is_tried):
                purposes.add(way.purpose)
                turns.append(self.turn(way))
                if len(turns) == (MOST_TURNS if is_tried else MOST_UNTRIED_TURNS):
                    break
                if now() > self.adviser.deadline or self.adviser.trials.want == COSTS:
                    break
        return turns

    cdef list alternatives(self):
        cdef const Trials* trials = &self.adviser.trials
        cdef const Way* way
        cdef Candidate candidate
        cdef double gap_error = hypot(trials.usual_error, self.error)
        for way in self.adviser.ways.ranked[:self.adviser.ways.count]:
            move = write_move(first_move(way))
            if not self.undervalues(way, move):
                self.offer(move, self.figures(way.score, way.gap_error))
        known = set(self.options)
        for candidate in self.tree.candidates.items[:self.tree.candidates.count]:
            move = write_move(candidate.move)
            if move[:3] in known or self.undervalues(NULL, move):
                continue
            if candidate.searched or not self.adviser.is_exact:
                self.offer(move, self.figures(candidate.value + trials.usual_correction, gap_error))
        return sorted(self.options.values(), key=lambda option: -option[1])


cdef dict report(Adviser adviser, Game game, extra_moves):
    cdef Report found = Report()
    found.adviser, found.tree, found.best = adviser, adviser.team.leader, adviser.ways.ranked[0]
    found.game, found.extra_moves = snapshot(game.packed, adviser.root), extra_moves
    found.options = {}
    chances, turns = found.chances(), found.turns()
    cdef Game end = turns[0]["end"]
    return {
        "chances": chances,
        "turns": turns,
        "alternatives": found.alternatives(),
        "threats": (
            [] if adviser.trials.want == COSTS else threats_in(found.tree, adviser.root, end.state)
        ),
        "depth": found.best.depth,
        "is_settled": adviser.is_settled,
    }
