"""The trained evaluator: one small network, applied to each player.

    first  = relu(player features · W1 + table features · T + b1)
    second = relu(first · W2 + (the mean of `first` over the players) · C + b2)
    score  = second · output + player features · direct
"""

from searchrisk._core.board cimport MAX_PLAYERS
from searchrisk._core.features cimport PLAYER_FEATURES, TABLE_FEATURES, Features


cpdef enum:
    BLOCK = 32  # layers are a multiple of this wide: two blocks of sums fill the vector registers
    WIDEST = 128


cdef inline void apply_once(
    const Layer* layer, const float* inputs, const float* bias, float* out
) noexcept nogil:
    cdef float[<int>BLOCK] sums
    cdef const float* weights
    cdef int block, index, lane
    for block in range(layer.outputs // BLOCK):
        for lane in range(<int>BLOCK):
            sums[lane] = bias[block * BLOCK + lane]
        weights = layer.weights + block * BLOCK
        for index in range(layer.inputs):
            for lane in range(<int>BLOCK):
                sums[lane] += inputs[index] * weights[lane]
            weights += layer.outputs
        for lane in range(<int>BLOCK):
            out[block * BLOCK + lane] = sums[lane]


cdef inline void activate_pair(
    const Layer* layer, const float* left, const float* right, const float* bias, float* out
) noexcept nogil:
    """Two players at once, which halves the loads of weights. `out` has rows WIDEST apart."""
    cdef float[<int>BLOCK] left_sums, right_sums
    cdef const float* weights
    cdef int block, index, lane
    for block in range(layer.outputs // BLOCK):
        for lane in range(<int>BLOCK):
            left_sums[lane] = right_sums[lane] = bias[block * BLOCK + lane]
        weights = layer.weights + block * BLOCK
        for index in range(layer.inputs):
            for lane in range(<int>BLOCK):
                left_sums[lane] += left[index] * weights[lane]
                right_sums[lane] += right[index] * weights[lane]
            weights += layer.outputs
        for lane in range(<int>BLOCK):
            out[block * BLOCK + lane] = max(left_sums[lane], <float>0)
            out[WIDEST + block * BLOCK + lane] = max(right_sums[lane], <float>0)


cdef inline float dot(const float* left, const float* right, int size) noexcept nogil:
    """In four lanes, since the compiler may not reorder a float sum to vectorise it."""
    cdef float[4] sums = [0, 0, 0, 0]
    cdef int group, lane
    for group in range(size // 4):
        for lane in range(4):
            sums[lane] += left[4 * group + lane] * right[4 * group + lane]
    for lane in range(size - size % 4, size):
        sums[0] += left[lane] * right[lane]
    return (sums[0] + sums[1]) + (sums[2] + sums[3])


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
        self.values = values
        cdef const float* start = <const float*><const char*>values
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
        for row in range(0, count, 2):
            activate_pair(
                &self.player_layer,
                features.players[row],
                features.players[min(row + 1, count - 1)],
                bias,
                first[row],
            )
        for unit in range(self.player_layer.outputs):
            mean[unit] = first[0][unit] * per_player
        for row in range(1, count):
            for unit in range(self.player_layer.outputs):
                mean[unit] += first[row][unit] * per_player
        apply_once(&self.context_layer, mean, self.second_bias, bias)
        for row in range(0, count, 2):
            activate_pair(&self.hidden_layer, first[row], first[row + 1], bias, second[row])
        for row in range(count):
            scores[row] = (
                dot(second[row], self.output, self.hidden_layer.outputs)
                + dot(features.players[row], self.direct, PLAYER_FEATURES)
            )
