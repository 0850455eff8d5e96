"""Games in which learning agents move by numbered actions, and bots play on in between."""

cimport cython
from libc.stdint cimport int8_t, int64_t, uint8_t
from libc.string cimport memset

import numpy as np

from searchrisk._core.game.board cimport MAX_PLAYERS
from searchrisk._core.game.goals cimport has_won, side_is_playing
from searchrisk._core.game.rules cimport Move
from searchrisk._core.game.sides cimport teammates_of
from searchrisk._core.game.state cimport OVER, State
from searchrisk._core.players.playout cimport Playout
from searchrisk._core.tools.agent_view cimport AgentView

from searchrisk._core.game.board import within


@cython.final
cdef class Episode:
    """One game. `agents` lists seats; `ask` gives the move, in a Game, of a bot outside the core.

    A reward is a change in an agent's worth: 1 once it has won and -1 once it has lost. Until
    then that is 0, or with an `evaluator`, the mean of the two by its chance.
    Unless `plays_out`, the bots stop once the first agent is out.

    An episode cannot begin with its end. So if the bots decide the game before any agent's move,
    the first agent is offered just the last action, and that brings the result.
    """

    cdef AgentView view
    cdef Playout playout
    cdef object ask, evaluator
    cdef readonly int first_agent
    cdef unsigned agents  # a bit for each seat
    cdef unsigned unpaid  # the agents whose worth may have changed since their last reward
    cdef double[<int>MAX_PLAYERS] paid
    cdef bint withholds_end

    def __cinit__(
        self, AgentView view not None, Playout playout not None, agents, ask, evaluator, plays_out
    ):
        self.view, self.playout, self.ask, self.evaluator = view, playout, ask, evaluator
        for seat in agents:
            self.agents |= 1 << self.checked(seat)
        self.first_agent = min(agents)
        if not plays_out:
            playout.hero = self.first_agent
        self.play_on()
        self.withholds_end = playout.go.stage == OVER
        for seat in agents:
            if not self.is_out(seat):  # its loss is still to be paid
                self.take_reward(seat)

    cdef int checked(self, seat) except -1:
        return within("seat", seat, 0, self.playout.state.board.players - 1)

    cdef int play_on(self) except -1:
        cdef Playout playout = self.playout
        self.view.withdraw()  # also if a bot raises an error
        self.unpaid = self.agents
        while True:
            if not playout.is_waiting() and (refused := playout.run()):
                raise RuntimeError(f"a built-in bot chose the illegal move {refused}")
            if playout.go.stage == OVER or (self.agents >> playout.state.turn.mover) & 1:
                return self.view.show(playout.state)
            playout.play(self.ask(playout.game))

    @property
    def game(self):
        return self.playout.game

    @property
    def mover(self):
        return self.first_agent if self.withholds_end else self.playout.state.turn.mover

    cpdef bint allows(self, int64_t action) noexcept:
        if self.withholds_end:
            return action == self.view.actions - 1
        return self.is_shown() and 0 <= action < self.view.actions and self.view.menu.mask[action]

    cdef inline bint is_shown(self) noexcept:
        """A view serves one episode after another."""
        return self.view.menu.state == self.playout.state

    cpdef bint act(self, int64_t action) except -1:
        """Returns whether the action was masked. The last one allowed is then taken instead."""
        cdef bint is_masked = not self.allows(action)
        cdef Move move
        if is_masked:
            action = self.view.actions - 1
            while not self.allows(action):
                action -= 1
                if action < 0:
                    raise IndexError("no agent is to move")
        if self.withholds_end:
            self.withholds_end, self.unpaid = False, self.agents
        elif self.view.choose(action, &move):
            self.playout.make_room()
            self.playout.step(move)
            self.play_on()
        return is_masked

    cdef inline bint is_out(self, int seat) noexcept:
        """An agent who is eliminated stays for as long as a teammate may win for it."""
        cdef const State* state = self.playout.state
        if self.withholds_end:
            return False
        return state.turn.phase == OVER or not side_is_playing(state, seat)

    def has_left(self, seat):
        return self.is_out(self.checked(seat))

    cdef double worth(self, int seat) except? -2:
        if self.withholds_end:
            return 0
        if self.playout.state.turn.phase == OVER:
            return 1 if has_won(self.playout.state, seat) else -1
        if self.is_out(seat):
            return -1
        if self.evaluator is None:
            return 0
        chances = self.evaluator.evaluate(self.playout.game.seen_by(seat))
        cdef unsigned team = teammates_of(self.playout.state.board, seat)
        return 2 * sum([chance for other, chance in enumerate(chances) if (team >> other) & 1]) - 1

    cdef double pay(self, int seat) except? -3:
        cdef double before = self.paid[seat]
        if (self.unpaid >> seat) & 1:
            self.paid[seat] = self.worth(seat)
            self.unpaid &= ~(1u << seat)
        return self.paid[seat] - before

    def take_reward(self, seat):
        """What the agent has earned since the last call."""
        return self.pay(self.checked(seat))

    cdef int write(self, int viewer, float* observation, int8_t* mask) except -1:
        if not self.is_shown():
            raise IndexError("the episode has been broken off")
        self.view.write(viewer, observation, mask)
        if self.withholds_end:
            memset(mask, 0, self.view.actions)
            mask[self.view.actions - 1] = viewer == self.first_agent
        return 0

    def observe(self, seat):
        """New arrays: what that player sees, and the mask, which is empty for all but the mover."""
        observation = np.empty(self.view.observation_size, np.float32)
        mask = np.empty(self.view.actions, np.int8)
        cdef float[::1] cells = observation
        cdef int8_t[::1] flags = mask
        self.write(self.checked(seat), &cells[0], &flags[0])
        return observation, mask


def step_each(list episodes not None, const int64_t[::1] actions not None):
    """Takes an action in each episode of one agent, or none where the action is negative.

    Returns the arrays of observations, masks, rewards, ends, and actions that were masked.
    """
    cdef Py_ssize_t count = len(episodes), index
    if count == 0 or actions.shape[0] != count:
        raise ValueError("there must be one action for each episode")
    cdef Episode episode = <Episode?>episodes[0]
    cdef int size = episode.view.observation_size, choices = episode.view.actions
    arrays = (
        np.empty((count, size), np.float32),
        np.empty((count, choices), np.bool_),
        np.empty(count),
        np.empty(count, np.bool_),
        np.empty(count, np.bool_),
    )
    cdef float[:, ::1] observations = arrays[0]
    cdef int8_t[:, ::1] masks = arrays[1].view(np.int8)
    cdef double[::1] rewards = arrays[2]
    cdef uint8_t[::1] ends = arrays[3], masked = arrays[4]
    for index in range(count):
        episode = <Episode?>episodes[index]
        if episode.view.observation_size != size or episode.view.actions != choices:
            raise ValueError("the episodes have different spaces")
        masked[index] = actions[index] >= 0 and episode.act(actions[index])
        rewards[index] = episode.pay(episode.first_agent)
        ends[index] = episode.is_out(episode.first_agent)
        episode.write(episode.first_agent, &observations[index, 0], &masks[index, 0])
    return arrays
