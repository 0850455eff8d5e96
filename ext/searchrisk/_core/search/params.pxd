# The default search's tuned numbers. Depth is in sixteenths of a decision.

cdef struct SearchParams:
    int step  # the depth that an iteration adds
    int brief_depth  # of a brief search within a turn
    double won  # a line this sure to win needs no more search

    # The depth that even the best move of its kind costs.
    int attack_cost
    int place_cost
    int end_attack_cost
    int plan_cost
    int uneven_occupy_cost
    int fortify_cost
    int split_cost

    # What a worse move pays on top: gap_cost * log(1 + gap_scale * its gap to the best, in log
    # odds), and rank_cost for each move ahead of it.
    int gap_cost
    int gap_scale
    int rank_cost

    # The depth from which a kind of move is proposed.
    int kill_plan_depth
    int any_plan_depth
    int split_depth

    float futile  # an attack with a lower chance is tried only at the root
    float brief_futile  # and one with less than this is left out of a brief search
    float long_shot_cost  # in armies, for each unit of chance by which a small attack is not even
    float march_worth  # of an army that steps towards a front which is still far off

    int bucket_depth  # from which a conquest has two buckets
    int bucket_step  # the depth that each further one takes
    int side_cost  # depth for each factor of e against winning, or losing, the battle
    int bucket_cost  # the same, for a bucket within its side
    double negligible  # at the least depth, a side of a battle this unlikely is left out

    double progress  # the share of a value that is for holding more
    double patient_rounds  # after these, destroying the others' armies gains in worth
    double impatience_a_round

    # The budget goes first to finding turns, and then to looking past them.
    int least_search  # nodes
    int most_search
    double search_share
    # To plan each turn that follows. Weak replies flatter a turn, but the first few lines tell most
    # if they are cheap. So each line gets `reply_nodes` more than the one before.
    int reply_nodes
    int most_reply_nodes
    int rounds  # to look ahead
    # The share of the armies guessed to be in the fog that a bot counts on meeting. It is low, as
    # an attack can stop or turn aside at what it uncovers. With 0, a hidden territory holds one.
    double guessed_armies
    double whim  # in log odds, the most that an imagined player likes or dislikes a turn
    double prior_worth  # the search's value of a turn tells as much as this many lines past it

    # Standard deviations, in log odds.
    double least_error  # of that value, even where all lines agree
    double line_noise  # of one line, until it has been measured
    double choice_error  # what a longer search changes by finding other turns


cdef SearchParams read_params(changes) except *
