# distutils: extra_compile_args = -ffinite-math-only -fno-signed-zeros
"""The trained evaluator: one small network, applied to each player.

    first  = relu(player features · W1 + table features · T + b1)
    second = relu(first · W2 + (the mean of `first` over the players) · C + b2)
    score  = second · output + player features · direct
"""

from libc.string cimport memcpy

from searchrisk._core.base.vectors cimport Quad, four_of
from searchrisk._core.eval.features.inputs cimport PLAYER_FEATURES, TABLE_FEATURES, Features
from searchrisk._core.game.board cimport MAX_PLAYERS


cpdef enum:
    BLOCK = 32  # layers are a multiple of this wide: two blocks of sums fill the vector registers
    WIDEST = 128

cdef enum:
    QUADS = 8  # in a block
    CACHE_LINE = 64

# TD learning leans on the network's own guesses, which leaves it less sure than the results
# warrant. This is the factor with the least log loss in league games.
SHARPNESS = 1.15


cdef inline void apply_once(
    const Layer* layer, const float* inputs, const float* bias, float* out
) noexcept nogil:
    """Even and odd inputs have their own sums, so that no addition waits for the one before."""
    cdef Quad[<int>QUADS] even, odd
    cdef const Quad* weights
    cdef int stride = layer.outputs >> 2
    cdef int block, index, quad
    for block in range(layer.outputs // BLOCK):
        for quad in range(<int>QUADS):
            even[quad], odd[quad] = (<const Quad*>bias)[block * QUADS + quad], four_of(0)
        weights = <const Quad*>layer.weights + block * QUADS
        for index in range(0, layer.inputs - 1, 2):
            for quad in range(<int>QUADS):
                even[quad] += weights[quad] * inputs[index]
                odd[quad] += weights[stride + quad] * inputs[index + 1]
            weights += 2 * stride
        for quad in range(<int>QUADS):
            if layer.inputs & 1:
                even[quad] += weights[quad] * inputs[layer.inputs - 1]
            (<Quad*>out)[block * QUADS + quad] = even[quad] + odd[quad]


cdef inline void activate_pair(
    const Layer* layer, const float* left, const float* right, const float* bias, float* out
) noexcept nogil:
    """Two players at once, which halves the loads of weights. `out` has rows WIDEST apart."""
    cdef Quad[<int>QUADS] left_sums, right_sums
    cdef const Quad* weights
    cdef float* results
    cdef int block, index, quad
    for block in range(layer.outputs // BLOCK):
        for quad in range(<int>QUADS):
            left_sums[quad] = right_sums[quad] = (<const Quad*>bias)[block * QUADS + quad]
        weights = <const Quad*>layer.weights + block * QUADS
        for index in range(layer.inputs):
            for quad in range(<int>QUADS):
                left_sums[quad] += weights[quad] * left[index]
                right_sums[quad] += weights[quad] * right[index]
            weights += layer.outputs >> 2
        results = out + block * BLOCK
        for quad in range(<int>QUADS):
            (<Quad*>results)[quad] = left_sums[quad]
            (<Quad*>(results + WIDEST))[quad] = right_sums[quad]
        for index in range(<int>BLOCK):
            results[index] = max(results[index], <float>0)
            results[WIDEST + index] = max(results[WIDEST + index], <float>0)


cdef inline void activate(
    const Layer* layer, const float* rows, int stride, int count, const float* bias, float* out
) noexcept nogil:
    cdef int unit
    for _ in range(count // 2):
        activate_pair(layer, rows, rows + stride, bias, out)
        rows += 2 * stride
        out += 2 * WIDEST
    if count & 1:
        apply_once(layer, rows, bias, out)
        for unit in range(layer.outputs):
            out[unit] = max(out[unit], <float>0)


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


cdef inline Layer take_layer(const float** values, int inputs, int outputs) noexcept:
    return Layer(take(values, inputs * outputs), inputs, outputs)


cdef class Network(Evaluator):
    """`values` holds float32 arrays end to end: W1, T, b1, W2, C, b2, output, direct."""

    def __cinit__(self, bytes values not None, int first, int second):
        if not all([0 < width <= WIDEST and width % BLOCK == 0 for width in (first, second)]):
            raise ValueError(f"a layer's width must be a multiple of {BLOCK}, up to {WIDEST}")
        self.sharpness = SHARPNESS
        self.values = bytearray(len(values) + CACHE_LINE)
        cdef char* aligned = self.values
        aligned += -<size_t>aligned % CACHE_LINE
        memcpy(aligned, <const char*>values, len(values))
        cdef const float* start = <const float*>aligned
        cdef const float* rest = start
        self.player_layer = take_layer(&rest, PLAYER_FEATURES, first)
        self.table_layer = take_layer(&rest, TABLE_FEATURES, first)
        self.first_bias = take(&rest, first)
        self.hidden_layer = take_layer(&rest, first, second)
        self.context_layer = take_layer(&rest, first, second)
        self.second_bias = take(&rest, second)
        self.output = take(&rest, second)
        self.direct = take(&rest, PLAYER_FEATURES)
        if <size_t>(rest - start) * sizeof(float) != <size_t>len(values):
            raise ValueError("the weights do not fit the layers")

    cdef void score(self, const Features* features, float* scores) noexcept nogil:
        cdef float[<int>MAX_PLAYERS][<int>WIDEST] first, second
        cdef float[<int>WIDEST] bias, mean
        cdef int count = features.count
        cdef float per_player = <float>1 / count
        cdef int row, unit
        apply_once(&self.table_layer, features.table, self.first_bias, bias)
        activate(&self.player_layer, features.players[0], PLAYER_FEATURES, count, bias, first[0])
        for unit in range(self.player_layer.outputs):
            mean[unit] = first[0][unit] * per_player
        for row in range(1, count):
            for unit in range(self.player_layer.outputs):
                mean[unit] += first[row][unit] * per_player
        apply_once(&self.context_layer, mean, self.second_bias, bias)
        activate(&self.hidden_layer, first[0], WIDEST, count, bias, second[0])
        for row in range(count):
            scores[row] = (
                dot(second[row], self.output, self.hidden_layer.outputs)
                + dot(features.players[row], self.direct, PLAYER_FEATURES)
            )
