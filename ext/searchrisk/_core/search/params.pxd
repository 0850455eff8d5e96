# The tuned numbers. params.pyx has their values, and turn.pyx says what effort is.

cdef struct SearchParams:
    # How a node shares out its effort.
    float filter_trust  # multiplies the filter's ratings
    float crowding  # how much a move loses by each likely one ahead of it
    float plan_look  # the most that a plan gets before it has a value; a move gets none
    float attack_toll  # the share of the effort that even the best attack costs
    float toll_armies  # a larger stack pays less
    float placing_effort  # the least with armies in hand, so that a chain of kills is seen through
    float kill_prior  # the least for a plan that could decide the game
    float caution  # in armies, what a hopeless attack must gain
    float route_attempts  # of the planner, for such a plan
    float rival_share  # for a move that is as good as the best, and as likely by the filter
    float prior_power  # how much the filter still counts once a move has a value
    float gap_scale  # at a gap of 1 / gap_scale in log odds, a move gets a quarter
    float side_power  # winning or losing a battle gets its chance to this power, at little effort
    float bucket_power  # and so does a bucket, within its side
    float exit_prior  # of leaving a plan

    # The effort from which a node looks more closely.
    float bucket_effort  # a second bucket of conquests
    float broad_effort  # unlikely attacks, and all kinds of plan
    float stopping_effort  # with less, a policy leaves the end of its attack to a new search
    float variant_effort  # stops, and other numbers of armies

    # Comparing turns.
    float brief_effort  # of the first pass, and wherever a policy has no move
    float reply_effort  # of an imagined turn, at a small budget
    float reply_growth  # an imagined turn's effort grows as the budget to this power
    float imagined_surprise  # as `surprise`, for turns that are played in thought
    float search_share  # of the budget, for finding turns
    float least_search  # nodes; with no more than this, there is no comparison
    float prior_rollouts  # the search's value of a turn tells as much as this many
    float candidate_nodes  # of the comparison's budget, for each turn that it takes in

    # Bots.
    float first_share  # of a turn's budget, for its first plan
    float later_share  # of what is left, for each new plan
    float last_share  # and for the fortification
    float surprise  # how far the dice may stray from a plan, in standard deviations
    float boldness  # the share of the armies guessed to be in the fog that plans leave out


cdef SearchParams read_params(changes) except *
