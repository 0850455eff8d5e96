"""The value of each tuned number, and the range in which a match may vary it."""

from searchrisk.errors import InputError

PARAMS = {
    "step": (10, 1, 100),
    "brief_depth": (3, 1, 100),
    "won": (0.999, 0.5, 1),
    "attack_cost": (1, 1, 100),
    "place_cost": (2, 1, 100),
    "end_attack_cost": (2, 1, 100),
    "plan_cost": (3, 1, 100),
    "uneven_occupy_cost": (6, 1, 100),
    "fortify_cost": (8, 1, 100),
    "split_cost": (10, 1, 100),
    "gap_cost": (26, 0, 1000),
    "gap_scale": (20, 0, 1000),
    "rank_cost": (3, 0, 100),
    "kill_plan_depth": (10, 0, 1000),
    "any_plan_depth": (20, 0, 1000),
    "split_depth": (24, 0, 1000),
    "futile": (0.02, 0, 1),
    "brief_futile": (0.3, 0, 1),
    "long_shot_cost": (3.0, 0, 100),
    "march_worth": (0.1, 0, 1),
    "bucket_depth": (40, 1, 1000),
    "bucket_step": (28, 1, 1000),
    "side_cost": (9, 0, 100),
    "bucket_cost": (4, 0, 100),
    "negligible": (0.006, 0, 0.25),
    "progress": (0.005, 0, 0.5),
    "patient_rounds": (90.0, 0, 1000000),
    "impatience_a_round": (0.06, 0, 12),
    "least_search": (4000, 1, 10**9),
    "most_search": (100_000, 1, 10**9),
    "search_share": (0.2, 0, 1),
    "reply_nodes": (50, 4, 100_000),
    "most_reply_nodes": (600, 4, 100_000),
    "rounds": (1, 1, 100),
    "guessed_armies": (0.25, 0, 1),
    "whim": (0.12, 0, 1),
    "prior_worth": (2.0, 0.001, 1000),
    "least_error": (0.03, 0.001, 10),
    "line_noise": (0.2, 0.001, 10),
    "choice_error": (0.04, 0, 10),
}
cdef SearchParams USUAL = {name: value for name, (value, _, _) in PARAMS.items()}


cdef SearchParams read_params(changes) except *:
    if not changes:
        return USUAL
    for name, value in changes.items():
        _, least, most = PARAMS[name]
        if not least <= value <= most:
            raise InputError(f"{name}: expected {least} to {most}, got {value}")
    return <object>USUAL | changes
