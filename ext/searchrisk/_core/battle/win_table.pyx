"""The exact win chance of every battle up to a size, by working back from the end."""

from cpython.buffer cimport PyBUF_C_CONTIGUOUS, PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from libc.string cimport memset

from searchrisk._core.battle.balance cimport balanced_win
from searchrisk._core.battle.dice cimport USUAL_DICE, Dice, DiceRule


cdef enum:
    STRIDE = 144  # entries between looks for underflow; whole steps for both numbers of dice

cdef double UNDERFLOW = 1e-240  # stops short of denormals, which are slow
cdef double CERTAIN = 1 - 5e-16


cdef inline void fill_entry(
    const Dice* dice, double* row, Py_ssize_t width, int attackers, Py_ssize_t defenders
) noexcept nogil:
    cdef int attack = min(attackers, dice.attack), defense = min(defenders, dice.defense)
    cdef int pairs = min(attack, defense), lost
    cdef double chance = 0
    for lost in range(pairs + 1):
        chance += dice.chance[attack][defense][lost] * row[defenders - pairs + lost - lost * width]
    row[defenders] = chance


cdef inline double after_losses(
    const double* roll, int dice, const double* entry, Py_ssize_t width
) noexcept nogil:
    """The part of an entry that comes from earlier rows."""
    cdef double chance = roll[1] * entry[1 - dice - width] + roll[2] * entry[2 - dice - 2 * width]
    return chance + roll[3] * entry[-3 * width] if dice == 3 else chance


cdef inline void fill_run(
    const Dice* rule, int dice, double* run, Py_ssize_t width, Py_ssize_t length
) noexcept nogil:
    """`fill_entry` for full dice; `dice` is a literal, so that the short loops unroll.

    An entry waits on the one `dice` before it. Stepping over two at once halves the waiting.
    """
    cdef double roll[4]
    cdef double latest[USUAL_DICE]
    cdef double near[USUAL_DICE]
    cdef double far[USUAL_DICE]
    cdef double* end = run + length
    cdef int i
    for i in range(4):
        roll[i] = rule.chance[USUAL_DICE][dice][i]
    cdef double twice = roll[0] * roll[0]
    for i in range(dice):
        latest[i] = run[i - dice]
    while run < end:
        for i in range(dice):
            near[i] = after_losses(roll, dice, run + i, width)
            far[i] = after_losses(roll, dice, run + dice + i, width) + roll[0] * near[i]
        for i in range(dice):
            run[i] = near[i] + roll[0] * latest[i]
        for i in range(dice):
            latest[i] = far[i] + twice * latest[i]
            run[dice + i] = latest[i]
        run += 2 * dice


cdef void fill_any_row(
    const Dice* dice, double* row, Py_ssize_t width, int attackers
) noexcept nogil:
    """Takes no short cut, since with odd dice one more army may do harm."""
    cdef Py_ssize_t defenders
    row[0] = 1
    for defenders in range(1, width):
        fill_entry(dice, row, width, attackers, defenders)
        row[defenders] = min(row[defenders], 1.0) if row[defenders] > UNDERFLOW else 0


cdef Py_ssize_t fill_plain_row(
    const Dice* dice, double* row, Py_ssize_t width, int attackers, Py_ssize_t certain
) noexcept nogil:
    """Fill a row whose first `certain` entries are 1. Returns how many of its entries are."""
    cdef Py_ssize_t done, length
    for done in range(certain):
        row[done] = 1
    done = certain
    while done < width and row[done - 1] > UNDERFLOW:
        length = width - done
        length = STRIDE if length >= STRIDE else length - length % (2 * dice.defense)
        if attackers < USUAL_DICE or done < dice.defense or length == 0:
            fill_entry(dice, row, width, attackers, done)
            length = 1
        elif dice.defense == 2:
            fill_run(dice, 2, row + done, width, length)
        else:
            fill_run(dice, 3, row + done, width, length)
        done += length
    memset(row + done, 0, (width - done) * sizeof(double))
    while certain < done and row[certain] >= CERTAIN:
        row[certain] = 1
        certain += 1
    return certain


cdef void fill_table(const Dice* dice, double* table, Py_ssize_t width) noexcept nogil:
    cdef Py_ssize_t certain = 1, entry
    cdef int attackers
    memset(table, 0, width * sizeof(double))
    for attackers in range(1, width):
        if dice.is_plain:
            certain = fill_plain_row(dice, table + attackers * width, width, attackers, certain)
        else:
            fill_any_row(dice, table + attackers * width, width, attackers)
    for entry in range(width * width if dice.balanced else 0):
        table[entry] = balanced_win(table[entry])


def fill_win_table(DiceRule rule not None, int size, out):
    """Fill `out`, a C-contiguous buffer of doubles [attackers][defenders], each 0 to `size`."""
    cdef Py_buffer view
    cdef Py_ssize_t width = <Py_ssize_t>size + 1
    PyObject_GetBuffer(out, &view, PyBUF_C_CONTIGUOUS | PyBUF_WRITABLE)
    try:
        if size < 0 or view.len // <Py_ssize_t>sizeof(double) != width * width:
            raise ValueError("the buffer has the wrong size")
        with nogil:
            fill_table(&rule.dice, <double*>view.buf, width)
    finally:
        PyBuffer_Release(&view)
