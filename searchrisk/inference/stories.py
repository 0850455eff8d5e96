"""Finds the likeliest story of a turn, by simulated annealing.

A story says where each attack came from and what was fortified. The placements and the losses
then follow from the counts of armies. Its surprise is roughly minus the logarithm of its chance,
which takes in both the dice and how people play.
"""

import math
import random
from collections import defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from searchrisk.inference.clues import Clues

IMPOSSIBLE = 100.0
# The surprise of each thing that a story may have to suppose.
PLACEMENT, IDLE_PLACEMENT, INLAND_PLACEMENT = 1.2, 1.5, 3.0
FORTIFY, PARTIAL_FORTIFY = 0.2, 1.0
RETREAT, GARRISON, UNSEEN_ATTACK = 1.5, 0.6, 2.5
TRIES, TRIES_A_CLUE, HEAT = 40, 45, 3.0

March = tuple[int, int, int]  # from, to, armies


class Story(NamedTuple):
    sources: dict[int, int]  # by the territory attacked
    marches: tuple[March, ...] = ()
    depot: int = -1  # where the armies that a kill brought were placed


class Battle(NamedTuple):
    source: int
    target: int  # -1 for an attack that killed nothing, and so left no trace
    loss: int
    moved: int  # into a conquest


@dataclass
class Account:
    """A story with its figures."""

    story: Story
    surprise: float = 0
    placements: dict[int, int] = field(default_factory=dict)
    battles: list[Battle] = field(default_factory=list)


def likeliest_account(clues: Clues, in_hand: int, windfall: int, seed: int) -> Account:
    """`in_hand` is placed first, and `windfall` after a kill."""
    chance, seen = random.Random(seed), dict[object, Account]()

    def weighed(story: Story) -> Account:
        key = tuple(story.sources.values()), story.marches, story.depot
        if key not in seen:
            seen[key] = _Accountant(clues, story, in_hand, windfall).account()
        return seen[key]

    changed = [t for t in clues.friendly if clues.before[t] != clues.goal.armies[t]]
    tries = TRIES + TRIES_A_CLUE * len({*changed, *clues.kills})
    variations = _Variations(clues, changed, in_hand, bool(windfall), chance)
    best = current = weighed(Story(_nearest_sources(clues), (), max(clues.conquests, default=-1)))
    for done in range(tries if variations.kinds else 0):
        other = weighed(variations.of(current.story))
        if other.surprise - current.surprise <= HEAT * (1 - done / tries) * chance.expovariate(1):
            current = other
            best = min(best, current, key=lambda each: each.surprise)
    return best


def _nearest_sources(clues: Clues) -> dict[int, int]:
    """A first story, in which the attacks spread out from the territories that lost most."""
    sources: dict[int, int] = {}
    bases = sorted(clues.own, key=lambda base: clues.goal.armies[base] - clues.before[base])
    for base in bases:
        for target in clues.exits[base]:
            if target not in sources and base in clues.sources.get(target, ()):
                sources[target] = base
                bases += [target] * (target in clues.conquests)
    for target in clues.kills.keys() - sources:
        raise clues.refusal("{territory} was attacked, but {mover} cannot reach it", target)
    return sources


class _Variations:
    """Small random changes to a story."""

    def __init__(
        self, clues: Clues, changed: list[int], in_hand: int, has_depot: bool, chance: random.Random
    ) -> None:
        self.clues, self.in_hand, self.chance = clues, in_hand, chance
        self.doubtful = [target for target, sources in clues.sources.items() if len(sources) > 1]
        self.places = sorted({*changed, *clues.conquests}.union(*clues.sources.values()))
        self.kinds = (
            [self._other_source] * bool(self.doubtful)
            + [self._other_march] * bool(clues.fortifies and self.places)
            + [self._other_depot] * has_depot
        )

    def of(self, story: Story) -> Story:
        for _ in range(self.chance.choice((1, 1, 2, 3))):
            story = self.chance.choice(self.kinds)(story)
        return story

    def _other_source(self, story: Story) -> Story:
        target = self.chance.choice(self.doubtful)
        source = self.chance.choice(self.clues.sources[target])
        return story._replace(sources=story.sources | {target: source})

    def _other_depot(self, story: Story) -> Story:
        return story._replace(depot=self.chance.choice(self.places))

    def _other_march(self, story: Story) -> Story:
        clues, pick, marches = self.clues, self.chance.choice, list(story.marches)
        if marches and (len(marches) >= clues.fortifies or self.chance.random() < 0.5):
            del marches[self.chance.randrange(len(marches))]
        held, source = _before_marches(clues, marches), pick(self.places)
        targets = [t for t in clues.reach(source) if held[t] > 1]
        likely = [t for t in targets if t in self.places]
        if targets and clues.goal.owners[source] == clues.mover:
            target = pick(likely if likely and self.chance.random() < 0.9 else targets)
            gain, drop = held[target] - clues.before[target], clues.before[source] - held[source]
            amounts = (
                *(held[target] - 1, held[target] - clues.dice, gain, gain - self.in_hand),
                *(drop, drop + self.in_hand, clues.dice - held[source]),
                self.chance.randrange(held[target]),
            )
            if 0 < (armies := pick(amounts)) < held[target]:
                marches.insert(0, (source, target, armies))
        return story._replace(marches=tuple(marches))


def _before_marches(clues: Clues, marches: list[March] | tuple[March, ...]) -> list[int]:
    held = list(clues.goal.armies)
    for source, target, armies in marches:
        held[source] += armies
        held[target] -= armies
    return held


def _unseen_attack(loss: int) -> float:
    return UNSEEN_ATTACK + 0.6 * loss


class _Accountant:
    """The attacks form a tree from each base. Armies flow down it, and end where they stand."""

    def __init__(self, clues: Clues, story: Story, in_hand: int, windfall: int) -> None:
        self.clues, self.story, self.in_hand = clues, story, in_hand
        self.found = Account(story)
        self.held = _before_marches(clues, story.marches)
        self.windfall = {story.depot: windfall}
        self.targets: dict[int, list[int]] = defaultdict(list)
        for target, source in story.sources.items():
            self.targets[source].append(target)
        self.needs: dict[int, int] = {}  # the armies that it must get, if no more die than must
        self.losses: dict[int, int] = defaultdict(int)  # by the territory attacked
        self.wasted: dict[int, int] = {}  # in unseen attacks, by their source

    def account(self) -> Account:
        clues = self.clues
        trees = {base: self._tree(base) for base in self.targets if base not in clues.conquests}
        if sum(map(len, trees.values())) < len(clues.kills):
            return Account(self.story, math.inf)  # some attacks go round in a circle
        self._weigh_marches()
        for base, tree in trees.items():
            for territory in [*reversed(tree), base]:
                self._find_needs(territory)
        self._share_out(trees)
        for base in trees:
            self.found.battles += self._battles_from(base)[1]
        self.found.battles[:0] = [
            Battle(base, -1, loss, 0)
            for base, loss in self.wasted.items()
            if base not in trees and base not in clues.conquests
        ]
        return self.found

    def _tree(self, base: int) -> list[int]:
        tree = list(self.targets[base])
        for target in tree:
            tree += self.targets.get(target, ())
        return tree

    def _weigh_marches(self) -> None:
        held = list(self.held)
        for source, target, armies in self.story.marches:
            is_possible = held[target] > 0 and held[source] > armies
            held[source] -= armies
            held[target] += armies
            self.found.surprise += FORTIFY + PARTIAL_FORTIFY * (held[source] > 1)
            self.found.surprise += IMPOSSIBLE * (not is_possible)

    def _find_needs(self, source: int) -> None:
        """Also orders its attacks. Only a stack's last armies move in with fewer dice."""
        conquests, needs = self.clues.conquests, self.needs
        targets = self.targets.get(source, [])
        targets.sort(key=lambda target: (target not in conquests, needs[target]))
        if self.held[source] == 1 and targets and targets[-1] in conquests:
            if needs[targets[0]] < self.clues.dice:
                targets.append(targets.pop(0))
            bound = targets[:-1]
        else:
            bound = [target for target in targets if target in conquests]
        for target in bound:
            if (lacking := self.clues.dice - needs[target]) > 0:
                needs[target] += lacking
                if target in self.targets:
                    self.losses[self.targets[target][0]] += lacking
                else:
                    self._waste(target, lacking)
        need = self.held[source] + sum(needs[t] + self.losses[t] for t in targets)
        need -= self.windfall.get(source, 0)
        if source in conquests and need < 1:
            if targets:
                self.losses[targets[0]] += 1 - need
            else:
                self._waste(source, 1 - need)
            need = 1
        needs[source] = need if self.clues.goal.owners[source] == self.clues.mover else 0

    def _waste(self, source: int, loss: int) -> None:
        self.wasted[source] = self.wasted.get(source, 0) + loss
        self.found.surprise += self._surprise_of_waste(source, loss)

    def _surprise_of_waste(self, source: int, loss: int) -> float:
        clues = self.clues
        could_attack = (clues.is_front if source in clues.conquests else clues.was_front)[source]
        if not could_attack or clues.goal.owners[source] != clues.mover:
            return IMPOSSIBLE + loss
        # A stack that fails may have killed some of those who later fell to another.
        has_relief = source not in clues.conquests and any(
            target in clues.kills for target in clues.exits[source]
        )
        return _unseen_attack(loss // 3 if has_relief else loss) + RETREAT * (self.held[source] > 1)

    def _share_out(self, trees: dict[int, list[int]]) -> None:
        """Places what each territory must have had. What is then left in hand was lost."""
        clues, placed = self.clues, self.found.placements
        slack = dict.fromkeys(trees, 0)
        for territory in clues.friendly:
            if territory not in clues.conquests:
                need = self.held[territory] - self.windfall.get(territory, 0)
                lacking = self.needs.get(territory, need) - clues.before[territory]
                if lacking > 0:
                    placed[territory] = lacking
                elif lacking and territory in trees:
                    slack[territory] = -lacking
                elif lacking:
                    self._waste(territory, -lacking)
        left = self.in_hand - sum(placed.values())
        if left < 0:
            self.found.surprise += IMPOSSIBLE - left
        self._lose(max(left, 0), trees, slack)
        for territory in placed:
            is_idle = territory not in trees and territory not in self.wasted
            self.found.surprise += PLACEMENT + IDLE_PLACEMENT * is_idle
            self.found.surprise += INLAND_PLACEMENT * (not clues.was_front[territory])

    def _lose(self, left: int, trees: dict[int, list[int]], slack: dict[int, int]) -> None:
        clues, placed = self.clues, self.found.placements
        usual = {
            base: (
                sum(clues.losses[t][0] - self.losses[t] for t in tree),
                sum(clues.losses[t][1] for t in tree),
            )
            for base, tree in trees.items()
        }

        def oddness(base: int, more: int) -> float:
            mean, variance = usual[base]
            return 3 * math.log1p((slack[base] + more - mean) ** 2 / variance / 6)

        def with_rest_on(taker: int, spread: bool) -> dict[int, int]:
            shares, rest = {}, left
            for base in trees if spread else ():
                if base != taker:
                    shares[base] = min(max(round(usual[base][0]) - slack[base], 0), rest)
                    rest -= shares[base]
            return shares | {taker: rest}

        def surprise(shares: dict[int, int]) -> float:
            fresh = sum(PLACEMENT for base, more in shares.items() if more and base not in placed)
            unseen = (self._surprise_of_waste(b, n) for b, n in shares.items() if b not in trees)
            return fresh + sum(unseen) + sum(oddness(base, shares.get(base, 0)) for base in trees)

        ways = [with_rest_on(base, spread) for base in trees for spread in (False, True)]
        if left and (self.wasted or not trees):
            spent = [base for base in self.wasted if base in clues.own] or clues.own
            likeliest = min(spent, key=lambda t: (self._surprise_of_waste(t, 1), -clues.before[t]))
            ways.append(with_rest_on(likeliest, True))
        shares = min(ways, key=surprise, default={})
        self.found.surprise += surprise(shares)
        for base, more in shares.items():
            if more:
                self.found.surprise -= PLACEMENT * (base not in placed)  # it is counted later
                placed[base] = placed.get(base, 0) + more
                if base not in trees:
                    self.wasted[base] = self.wasted.get(base, 0) + more
        for base, tree in trees.items():
            rest, weight = slack[base] + shares.get(base, 0), sum(clues.losses[t][0] for t in tree)
            for target in tree:
                share = round(rest * clues.losses[target][0] / weight)
                self.losses[target] += share
                rest, weight = rest - share, max(weight - clues.losses[target][0], 1e-9)

    def _battles_from(self, source: int) -> tuple[int, list[Battle]]:
        """The armies that the territory had to begin with, and the battles that they fought."""
        clues, stack, battles = self.clues, self.held[source], list[Battle]()
        if source in self.wasted:
            stack += self.wasted[source]
            battles.append(Battle(source, -1, self.wasted[source], 0))
        targets = self.targets.get(source, [])
        for target in reversed(targets):
            moved, later = self._battles_from(target) if target in clues.conquests else (0, [])
            if target not in clues.conquests:
                self.found.surprise += RETREAT * (stack > 1)
                self.found.surprise += IMPOSSIBLE * (stack + self.losses[target] < 2)
            elif target == targets[-1] and stack > 1 and later:
                self.found.surprise += GARRISON * (1 + (not clues.is_front[source]))
            stack += moved + self.losses[target]
            self.found.surprise += self._rashness(stack - 1, target)
            battles[:0] = [Battle(source, target, self.losses[target], moved), *later]
        return max(stack - self.windfall.get(source, 0), 1), battles

    def _rashness(self, attackers: int, target: int) -> float:
        """People seldom attack against the odds."""
        defenders = self.clues.before[target]
        lead = (attackers - defenders) / math.sqrt(defenders + 1)
        return 1.5 * math.log1p(math.exp(min(-1.5 * lead, 4)))
