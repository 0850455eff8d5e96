from searchrisk._core.advice.ways cimport Way
from searchrisk._core.game.board cimport MAX_PLAYERS
from searchrisk._core.search.params cimport SearchParams

cdef enum:
    MOST_TRIALS = 24
    MOST_LINES = 2048  # for each; the evaluator's own error is then far the larger


cdef enum Want:  # what the caller needs to know, which decides where the lines go
    ALL_VALUES
    BEST_MOVE
    COSTS  # the best way, and what each move asked about loses against it


# The lines that have been played past one way. A surprise is a line's chance less the expected one.
cdef struct Trial:
    Way* way
    bint is_asked  # it stands for a move that the caller asked about
    int begun
    int done  # with no gap before them: threads finish out of order
    int counted
    double nodes  # that they took; a line that the way itself ends takes next to none
    double surprise_sums[<int>MAX_PLAYERS]
    float surprises[<int>MOST_LINES]  # the mover's; NaN while the line is being played
    double correction  # to the search's value
    double trust  # the weight in it of the trial's own lines
    double error  # the standard error of its value
    double gap_error  # and of its gap to the anchor


cdef struct Trials:
    const SearchParams* params
    int hero
    int sharers  # of the hero's chance
    int most_lines
    Want want
    int count
    int anchor  # the trial with most lines, with which each other one is paired
    double usual_correction  # for the moves that have no trial
    double usual_error
    Trial items[<int>MOST_TRIALS]


cdef void add_trial(Trials* trials, Way* way) noexcept nogil
cdef int choose_trial(Trials* trials) noexcept nogil
cdef void note_line(
    Trials* trials, int index, int number, const double* chances, double nodes
) noexcept nogil
cdef void weigh_evidence(Trials* trials) noexcept nogil
cdef double slope_at(double chance) noexcept nogil
cdef double corrected(const Trial* trial, double value) noexcept nogil
cdef Trial* best_trial(Trials* trials) noexcept nogil
cdef void prefer_short_wins(Trials* trials) noexcept nogil


cdef inline bint has_lines(const Trials* trials) noexcept nogil:
    return trials.items[trials.anchor].done > 0
