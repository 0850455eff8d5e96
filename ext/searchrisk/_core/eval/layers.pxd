# A layer of the network in whole numbers: 8-bit weights and 16-bit inputs.
#
# Inputs of 8 bits would be faster still, but a search would then chase their rounding. The sums are
# exact, so all kernels give the same ones.

cimport cython


cpdef enum:
    BLOCK = 32  # a layer is a multiple of this wide: so many sums fill half the vector registers
    WIDEST = 256

cdef enum:
    CHUNK = 8  # inputs are padded to a multiple of this
    MOST_INPUTS = 512


@cython.final
cdef class Layer:
    cdef int inputs
    cdef int outputs
    cdef bint is_tuned
    cdef bytearray memory
    cdef void* weights
    cdef float input_scales[<int>MOST_INPUTS]  # each takes an input to its whole number
    cdef float output_scales[<int>WIDEST]

    cdef void apply(
        self, const float* inputs, const float* bias, float least, float* out
    ) noexcept nogil


cdef Layer make_layer(const float* weights, int inputs, int outputs, bint portable)
