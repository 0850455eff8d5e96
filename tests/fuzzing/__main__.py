"""Fuzzes each target in a child process, so that a crash or a hang is reported with its seed."""

import ctypes
import faulthandler
import multiprocessing
import signal
import time
import traceback

import click

from tests.fuzzing import TARGETS, fuzz

MOST_FAULTS = 10


class Tally(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_long) for name in ("seed", "accepted", "refusals", "slowest_seed")),
        *((name, ctypes.c_double) for name in ("seconds", "slowest")),
    )


def run_cases(target, tally, seconds, patience):
    faulthandler.enable()
    faulthandler.register(signal.SIGPROF, chain=True)  # shows where it hangs, and then ends it
    refusals = set()
    while True:
        began = time.process_time()
        signal.setitimer(signal.ITIMER_PROF, patience)
        try:
            refusal = fuzz(target, tally.seed)
        except Exception:
            traceback.print_exc(-4)
            raise SystemExit(1) from None
        spent = time.process_time() - began
        tally.seconds += spent
        tally.slowest, tally.slowest_seed = max(
            (tally.slowest, tally.slowest_seed), (spent, tally.seed)
        )
        tally.accepted += refusal is None
        refusals.add(refusal)
        tally.refusals = max(tally.refusals, len(refusals - {None}))
        tally.seed += 1
        if tally.seconds >= seconds:
            return


def run_target(target, seconds, first, patience):
    context = multiprocessing.get_context("fork")
    tally, faults = context.RawValue(Tally, first), 0
    while faults < MOST_FAULTS:
        child = context.Process(target=run_cases, args=(target, tally, seconds, patience))
        child.start()
        child.join()
        if child.exitcode == 0:
            break
        has_hung = child.exitcode == -signal.SIGPROF
        tally.seconds += patience * has_hung
        kind = "hang" if has_hung else f"exit status {child.exitcode}"
        print(f"FAULT in {target}, seed {tally.seed}: {kind}", flush=True)
        tally.seed, faults = tally.seed + 1, faults + 1
        if tally.seconds >= seconds:
            break
    print(
        f"{target}: {tally.seed - first:,} cases in {tally.seconds:.0f} s, {faults} faults; "
        f"{tally.accepted:,} accepted, the rest refused at {tally.refusals} places; "
        f"the slowest {tally.slowest:.2f} s (seed {tally.slowest_seed})",
        flush=True,
    )
    return faults


@click.command()
@click.argument("seconds", type=float)
@click.argument("targets", nargs=-1, type=click.Choice(list(TARGETS)), metavar="[TARGET]...")
@click.option("--seed", default=0, help="The first case. With 0 SECONDS, only that one runs.")
@click.option("--patience", default=10.0, help="CPU seconds after which a case is a hang.")
def main(seconds, targets, seed, patience):
    """Fuzz each TARGET, or all of them, for SECONDS of CPU time. Exits with 1 after any fault."""
    raise SystemExit(
        sum(run_target(name, seconds, seed, patience) for name in targets or TARGETS) > 0
    )


main()
