"""Rounds a layer's weights, and applies it."""

from libc.math cimport fabsf, lrintf
from libc.stdint cimport int16_t, int32_t

# A processor's own kernel takes a GROUP of inputs at a time, and reads their weights side by side.
# Arm's SMMLA multiplies two rows of 8 bytes by two others. The rows on one side are the low and the
# high bytes of eight inputs. Assembly needs no compiler flag, so one binary suits every processor.
# x86's PMADDWD multiplies two inputs by their weights for 4 units, or with AVX2 for 8.
cdef extern from * nogil:
    """
    #if defined(__aarch64__) && defined(__linux__)
    #include <arm_neon.h>
    #include <sys/auxv.h>
    #define has_tuned_kernel() ((getauxval(AT_HWCAP2) >> 13) & 1)
    #define GROUP 8
    typedef int8_t weight;
    static inline void tuned_block(const weight* weights, const int16_t* in, int n, int32_t* out) {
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
    #elif defined(__x86_64__)
    #include <immintrin.h>
    #define has_tuned_kernel() 1
    #define GROUP 2
    typedef int16_t weight;
    #ifdef __AVX2__
    #define LANES 8
    #define multiply_pairs(a, b) _mm256_madd_epi16((__m256i)(a), (__m256i)(b))
    #else
    #define LANES 4
    #define multiply_pairs(a, b) _mm_madd_epi16((__m128i)(a), (__m128i)(b))
    #endif
    typedef int32_t lanes __attribute__((vector_size(4 * LANES), may_alias));
    static inline void tuned_block(const weight* weights, const int16_t* in, int n, int32_t* out) {
        typedef int32_t pair __attribute__((aligned(2), may_alias));
        typedef int32_t unaligned __attribute__((vector_size(4 * LANES), aligned(4), may_alias));
        lanes sums[32 / LANES] = {0};
        for (const int16_t* end = in + n; in < end; in += 2, weights += 64) {
            lanes both = (lanes){0} + *(const pair*)in;
            _Pragma("GCC unroll 8") for (int j = 0; j < 32 / LANES; j++)
                sums[j] += (lanes)multiply_pairs(both, ((const lanes*)weights)[j]);
        }
        _Pragma("GCC unroll 8") for (int j = 0; j < 32 / LANES; j++) ((unaligned*)out)[j] = sums[j];
    }
    #else
    #define has_tuned_kernel() 0
    #define GROUP 1
    typedef int16_t weight;
    #define tuned_block(weights, in, n, out)
    #endif
    """
    const int GROUP
    ctypedef int16_t Weight "weight"
    bint has_tuned_kernel() noexcept
    void tuned_block(const Weight* weights, const int16_t* inputs, int n, int32_t* sums) noexcept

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
            if self.is_tuned:
                tuned_block(<Weight*>self.weights + index * count, whole, count, sums + index)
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
    layer.is_tuned = has_tuned_kernel() and not portable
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
            if layer.is_tuned:
                tile = (unit // BLOCK * count + index // GROUP * GROUP) * BLOCK
                (<Weight*>layer.weights)[tile + unit % BLOCK * GROUP + index % GROUP] = whole
            else:
                (<int16_t*>layer.weights)[unit * count + index] = whole
    return layer
