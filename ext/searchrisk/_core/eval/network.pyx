"""The trained evaluator: one small network, applied to each player.

    first   = relu(player features · W1 + table features · T + b1)
    context = the mean of `first` over the players, then `first` of the next to move
    second  = relu(first · W2 + context · C + b2)
    score   = second · output + player features · direct
"""

from searchrisk._core.base.vectors cimport Quad
from searchrisk._core.eval.features.inputs cimport PLAYER_FEATURES, TABLE_FEATURES, Features
from searchrisk._core.eval.layers cimport BLOCK, WIDEST, make_layer
from searchrisk._core.game.board cimport MAX_PLAYERS

cdef float NO_FLOOR = -1e30


cdef inline float dot(const float* left, const float* right, int size) noexcept nogil:
    cdef Quad sums = (<const Quad*>left)[0] * (<const Quad*>right)[0]
    cdef float[4] lanes
    cdef int index
    for index in range(1, size >> 2):
        sums += (<const Quad*>left)[index] * (<const Quad*>right)[index]
    (<Quad*>lanes)[0] = sums
    for index in range(size & ~3, size):
        lanes[0] += left[index] * right[index]
    return (lanes[0] + lanes[1]) + (lanes[2] + lanes[3])


cdef inline const float* take(const float** values, int count) noexcept:
    values[0] += count
    return values[0] - count


cdef class Network(Evaluator):
    """`values` holds float32 arrays end to end: W1, T, b1, W2, C, b2, output, direct.

    `portable` keeps to the kernel that any processor has.
    """

    def __cinit__(
        self, bytes values not None, int first, int second, float sharpness=1,
        bint favours_engine=False, bint portable=False,
    ):
        if not all([0 < width <= WIDEST and width % BLOCK == 0 for width in (first, second)]):
            raise ValueError(f"a layer's width must be a multiple of {BLOCK}, up to {WIDEST}")
        self.values, self.sharpness, self.favours_engine = values, sharpness, favours_engine
        cdef const float* start = <const float*><const char*>values
        cdef const float* rest = start
        cdef const float* player = take(&rest, PLAYER_FEATURES * first)
        cdef const float* table = take(&rest, TABLE_FEATURES * first)
        self.first_bias = take(&rest, first)
        cdef const float* hidden = take(&rest, first * second)
        cdef const float* context = take(&rest, 2 * first * second)
        self.second_bias = take(&rest, second)
        self.output = take(&rest, second)
        self.direct = take(&rest, PLAYER_FEATURES)
        if <size_t>(rest - start) * sizeof(float) != <size_t>len(values):
            raise ValueError("the weights do not fit the layers")
        self.player_layer = make_layer(player, PLAYER_FEATURES, first, portable)
        self.table_layer = make_layer(table, TABLE_FEATURES, first, portable)
        self.hidden_layer = make_layer(hidden, first, second, portable)
        self.context_layer = make_layer(context, 2 * first, second, portable)

    cdef void score(self, const Features* features, float* scores) noexcept nogil:
        cdef float[(<int>MAX_PLAYERS + 1) * <int>WIDEST] units  # the mean, then a row a player
        cdef float[<int>WIDEST] bias, second
        cdef int count = features.count, width = self.player_layer.outputs, row, quad
        cdef float* first = units + width
        cdef Quad total
        self.table_layer.apply(features.table, self.first_bias, NO_FLOOR, bias)
        for row in range(count):
            self.player_layer.apply(features.players[row], bias, 0, first + row * width)
        for quad in range(width >> 2):
            total = (<Quad*>first)[quad]
            for row in range(1, count):
                total += (<Quad*>(first + row * width))[quad]
            (<Quad*>units)[quad] = total * (<float>1 / count)
        self.context_layer.apply(units, self.second_bias, NO_FLOOR, bias)
        for row in range(count):
            self.hidden_layer.apply(first + row * width, bias, 0, second)
            scores[row] = (
                dot(second, self.output, self.hidden_layer.outputs)
                + dot(features.players[row], self.direct, PLAYER_FEATURES)
            )
