"""The policy that plays by a personality's rules."""

from searchrisk._core.base.rng cimport Rng
from searchrisk._core.game.game cimport Game, write_move
from searchrisk._core.game.legal cimport best_neutral_placement, may_attack
from searchrisk._core.game.rules cimport Move
from searchrisk._core.game.state cimport CHOOSING_CAPITAL, CLAIMING, FORTIFYING, OCCUPYING, State
from searchrisk._core.players.fuzzy.attacking cimport campaign_attack, choose_attack, visit_attacks
from searchrisk._core.players.fuzzy.campaigns cimport Campaign
from searchrisk._core.players.fuzzy.inference cimport Controller, Inference
from searchrisk._core.players.fuzzy.moving cimport choose_fortification, choose_occupation
from searchrisk._core.players.fuzzy.placing cimport (
    choose_capital,
    choose_claim,
    choose_placement,
    choose_trade,
)
from searchrisk._core.players.fuzzy.situation cimport Mind, Readings, Situation, read_situation
from searchrisk._core.players.policy cimport Policy
from searchrisk._core.routes.planner cimport Route


cdef Controller controller_of(Inference inference) except *:
    if inference is None or inference.inputs * sizeof(float) != sizeof(Readings):
        raise ValueError("the rules must take every reading")
    return inference.controller


cdef void list_attack(void* attacks, Situation* situation, Move attack) noexcept nogil:
    with gil:
        (<list>attacks).append((write_move(attack), situation.readings))


cdef class FuzzyPolicy(Policy):
    """`decisions` maps the name of each decision to its Inference."""

    cdef tuple inferences  # own what `mind` points to
    cdef Mind mind
    cdef Situation situation  # this and the rest are scratch space, filled afresh for each choice
    cdef Campaign campaign
    cdef Route routes[2]

    def __cinit__(self, dict decisions not None, float noise):
        self.inferences = tuple(decisions.values())
        self.mind = Mind(
            ambition=controller_of(decisions["ambition"]),
            garrison=controller_of(decisions["garrison"]),
            place=controller_of(decisions["place"]),
            attack=controller_of(decisions["attack"]),
            trade=controller_of(decisions["trade"]),
            hunt=controller_of(decisions["hunt"]),
            conquer=controller_of(decisions["conquer"]),
            raid=controller_of(decisions["raid"]),
            noise=noise,
        )
        self.situation.mind = &self.mind
        self.campaign.route, self.campaign.draft = &self.routes[0], &self.routes[1]

    cdef Move choose(self, const State* state, Rng* rng) noexcept nogil:
        cdef Situation* situation = &self.situation
        cdef Move trade
        if state.turn.for_neutral:
            return best_neutral_placement(state)
        read_situation(situation, state, rng)
        if state.turn.phase == OCCUPYING:
            return choose_occupation(situation, &self.campaign)
        if state.turn.phase == FORTIFYING:
            return choose_fortification(situation)
        if state.turn.phase == CLAIMING:
            return choose_claim(situation)
        if state.turn.phase == CHOOSING_CAPITAL:
            return choose_capital(situation)
        if choose_trade(situation, &self.campaign, &trade):
            return trade
        if may_attack(state):
            return choose_attack(situation, &self.campaign)
        return choose_placement(situation, &self.campaign)

    def attack_readings(self, Game game not None):
        """(move, readings by name) for each attack that the `attack` rules would be asked about.

        None where they would not be asked: no attack is allowed, or a campaign is under way.
        """
        cdef Rng rng = 0
        cdef Move attack
        if not may_attack(game.state):
            return None
        read_situation(&self.situation, game.state, &rng)
        if campaign_attack(&self.situation, &self.campaign, &attack):
            return None
        attacks = []
        visit_attacks(&self.situation, list_attack, <void*>attacks)
        return attacks
