"""Rounds a layer's weights, and applies it."""

from libc.math cimport fabsf, lrintf
from libc.stdint cimport int8_t, int16_t, int32_t

# Arm's SMMLA multiplies two rows of 8 bytes by two others. The rows on one side are the low and the
# high bytes of eight inputs. Assembly needs no compiler flag, so one binary suits every processor.
cdef extern from * nogil:
    """
    #if defined(__aarch64__) && defined(__linux__)
    #include <arm_neon.h>
    #include <sys/auxv.h>
    #define has_matrix_unit() ((getauxval(AT_HWCAP2) >> 13) & 1)
    static inline void matrix_block(const int8_t* weights, const int16_t* in, int n, int32_t* out) {
        const uint8x16_t low_then_high = {0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7, 9, 11, 13, 15};
        int32x4_t sums[16];
        _Pragma("GCC unroll 16") for (int j = 0; j < 16; j++) sums[j] = vdupq_n_s32(0);
        for (int i = 0; i < n; i += 8, weights += 256) {
            int16x8_t both = (vld1q_s16(in + i) + 128) ^ 128;  /* the low byte counts as signed */
            int8x16_t bytes = vqtbl1q_s8((int8x16_t)both, low_then_high);
            _Pragma("GCC unroll 16") for (int j = 0; j < 16; j++)
                __asm__(".arch armv8.2-a+i8mm\\nsmmla %0.4s, %1.16b, %2.16b"
                        : "+w"(sums[j]) : "w"(bytes), "w"(vld1q_s8(weights + 16 * j)));
        }
        _Pragma("GCC unroll 8") for (int j = 0; j < 8; j++) {
            int64x2_t a = (int64x2_t)sums[2 * j], b = (int64x2_t)sums[2 * j + 1];
            vst1q_s32(out + 4 * j, (int32x4_t)vzip1q_s64(a, b) + 256 * (int32x4_t)vzip2q_s64(a, b));
        }
    }
    #else
    #define has_matrix_unit() 0
    #define matrix_block(weights, in, n, out)
    #endif
    """
    bint has_matrix_unit() noexcept
    void matrix_block(const int8_t* weights, const int16_t* inputs, int n, int32_t* sums) noexcept

cdef enum:
    CACHE_LINE = 64
    LARGEST_WEIGHT = 127
    LARGEST_INPUT = 32000
    STEPS = 1024  # to a unit of the input that weighs most, so inputs are cut off at about 31


cdef inline int padded(int inputs) noexcept nogil:
    return (inputs + CHUNK - 1) & -CHUNK


cdef inline void plain_block(
    const int16_t* weights, const int16_t* inputs, int count, int32_t* sums
) noexcept nogil:
    cdef int32_t total
    cdef int unit, index
    for unit in range(<int>BLOCK):
        total = 0
        for index in range(count):
            total += weights[unit * count + index] * inputs[index]
        sums[unit] = total


cdef class Layer:
    cdef void apply(
        self, const float* inputs, const float* bias, float least, float* out
    ) noexcept nogil:
        """No output is below `least`, which is 0 for a rectifier."""
        cdef int16_t[<int>MOST_INPUTS] whole
        cdef int32_t[<int>WIDEST] sums
        cdef int count = padded(self.inputs), index, block
        for index in range(<int>CHUNK):
            whole[count - CHUNK + index] = 0
        for index in range(self.inputs):
            whole[index] = <int16_t><int32_t>min(
                max(inputs[index] * self.input_scales[index], <float>-LARGEST_INPUT),
                <float>LARGEST_INPUT,
            )
        for block in range(self.outputs // BLOCK):
            index = block * BLOCK
            if self.uses_matrix_unit:
                matrix_block(<int8_t*>self.weights + index * count, whole, count, sums + index)
            else:
                plain_block(<int16_t*>self.weights + index * count, whole, count, sums + index)
        for index in range(self.outputs):
            out[index] = max(sums[index] * self.output_scales[index] + bias[index], least)


cdef void choose_scales(Layer layer, const float* weights) noexcept:
    """An input with small weights is scaled down, so that they too use all their bits."""
    cdef float heaviest = 1e-9, largest
    cdef int index, unit
    for index in range(layer.inputs):
        largest = 0
        for unit in range(layer.outputs):
            largest = max(largest, fabsf(weights[index * layer.outputs + unit]))
        layer.input_scales[index], heaviest = largest, max(heaviest, largest)
    for index in range(layer.inputs):
        layer.input_scales[index] = STEPS * max(layer.input_scales[index] / heaviest, <float>0.25)
    for unit in range(layer.outputs):
        largest = 1e-12
        for index in range(layer.inputs):
            largest = max(
                largest, fabsf(weights[index * layer.outputs + unit]) / layer.input_scales[index]
            )
        layer.output_scales[unit] = largest / LARGEST_WEIGHT


cdef Layer make_layer(const float* weights, int inputs, int outputs, bint portable):
    """`weights` is [inputs][outputs]."""
    cdef Layer layer = Layer.__new__(Layer)
    cdef int count = padded(inputs), index, unit, whole, tile
    layer.inputs, layer.outputs = inputs, outputs
    layer.uses_matrix_unit = has_matrix_unit() and not portable
    layer.memory = bytearray(count * outputs * sizeof(int16_t) + CACHE_LINE)
    cdef char* start = layer.memory
    layer.weights = start + -<size_t>start % CACHE_LINE
    choose_scales(layer, weights)
    for index in range(inputs):
        for unit in range(outputs):
            whole = lrintf(
                weights[index * outputs + unit]
                / (layer.input_scales[index] * layer.output_scales[unit])
            )
            if layer.uses_matrix_unit:
                tile = (unit // BLOCK * count + index // CHUNK * CHUNK) * BLOCK
                (<int8_t*>layer.weights)[tile + unit % BLOCK * CHUNK + index % CHUNK] = whole
            else:
                (<int16_t*>layer.weights)[unit * count + index] = whole
    return layer
