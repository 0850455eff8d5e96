"""The policy that plays by a personality's rules."""

from searchrisk._core.fuzzy.attacking cimport campaign_attack, choose_attack, visit_attacks
from searchrisk._core.fuzzy.campaigns cimport Campaign
from searchrisk._core.fuzzy.inference cimport Controller, Inference
from searchrisk._core.fuzzy.moving cimport choose_fortification, choose_occupation
from searchrisk._core.fuzzy.placing cimport (
    choose_capital,
    choose_claim,
    choose_placement,
    choose_trade,
)
from searchrisk._core.routes cimport Route
from searchrisk._core.fuzzy.survey cimport Mind, Readings, Survey, take_survey
from searchrisk._core.game cimport Game, write_move
from searchrisk._core.legal cimport may_attack
from searchrisk._core.policy cimport Policy
from searchrisk._core.rng cimport Rng
from searchrisk._core.rules cimport Move
from searchrisk._core.state cimport CHOOSING_CAPITAL, CLAIMING, FORTIFYING, OCCUPYING, State


cdef Controller controller_of(Inference inference) except *:
    if inference is None or inference.inputs * sizeof(float) != sizeof(Readings):
        raise ValueError("the rules must take every reading")
    return inference.controller


cdef void list_attack(void* attacks, Survey* survey, Move attack) noexcept nogil:
    with gil:
        (<list>attacks).append((write_move(attack), survey.readings))


cdef class FuzzyPolicy(Policy):
    """`decisions` maps the name of each decision to its Inference."""

    cdef tuple inferences  # own what `mind` points to
    cdef Mind mind
    cdef Survey survey  # this and the rest are scratch space, filled afresh for each choice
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
        self.survey.mind = &self.mind
        self.campaign.route, self.campaign.draft = &self.routes[0], &self.routes[1]

    cdef Move choose(self, const State* state, Rng* rng) noexcept nogil:
        cdef Survey* survey = &self.survey
        cdef Move trade
        take_survey(survey, state, rng)
        if state.turn.phase == OCCUPYING:
            return choose_occupation(survey, &self.campaign)
        if state.turn.phase == FORTIFYING:
            return choose_fortification(survey)
        if state.turn.phase == CLAIMING:
            return choose_claim(survey)
        if state.turn.phase == CHOOSING_CAPITAL:
            return choose_capital(survey)
        if choose_trade(survey, &self.campaign, &trade):
            return trade
        if may_attack(state):
            return choose_attack(survey, &self.campaign)
        return choose_placement(survey, &self.campaign)

    def attack_readings(self, Game game not None):
        """(move, readings by name) for each attack that the `attack` rules would be asked about.

        None where they would not be asked: no attack is allowed, or a campaign is under way.
        """
        cdef Rng rng = 0
        cdef Move attack
        if not may_attack(game.state):
            return None
        take_survey(&self.survey, game.state, &rng)
        if campaign_attack(&self.survey, &self.campaign, &attack):
            return None
        attacks = []
        visit_attacks(&self.survey, list_attack, <void*>attacks)
        return attacks
