"""The value of each tuned number, and the range in which `bench/tune.py` or a match may vary it."""

from searchrisk.errors import InputError

PARAMS = {
    "filter_trust": (0.72, 0.01, 10),
    "crowding": (0.43, 0, 10),
    "plan_look": (3.0, 0.5, 100),
    "attack_toll": (0.35, 0.001, 1),
    "toll_armies": (9.6, 1, 1000),
    "placing_effort": (4.8, 1, 100),
    "kill_prior": (0.35, 0.01, 1),
    "caution": (1.5, 0, 100),
    "route_attempts": (13.0, 1, 100),
    "rival_share": (0.28, 0.01, 1),
    "prior_power": (1.1, 0, 2),
    "gap_scale": (8.0, 0, 1000),
    "side_power": (2.5, 0.1, 3),
    "bucket_power": (0.5, 0, 2),
    "exit_prior": (0.17, 0.001, 1),
    "bucket_effort": (400.0, 1, 10**6),
    "broad_effort": (100.0, 1, 10**6),
    "stopping_effort": (14.0, 0.1, 10**6),
    "variant_effort": (45.0, 1, 10**6),
    "brief_effort": (14.0, 1, 1000),
    "reply_effort": (3.5, 1, 1000),
    "reply_growth": (0.4, 0, 1),
    "imagined_surprise": (1.0, 0, 100),
    "search_share": (0.25, 0.01, 1),
    "least_search": (1200.0, 1, 10**9),
    "prior_rollouts": (3.0, 0.001, 1000),
    "candidate_nodes": (800.0, 10, 10**6),
    "first_share": (0.6, 0.01, 2),
    "later_share": (0.25, 0.01, 1),
    "last_share": (0.3, 0.01, 1),
    "surprise": (0.66, 0, 100),
    "boldness": (0.75, 0, 1),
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
