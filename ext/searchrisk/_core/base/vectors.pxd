# Four floats in one register. Left to itself, the compiler often takes twice as long.

cdef extern from * nogil:
    """
    typedef float quad __attribute__((vector_size(16), aligned(4), may_alias));
    typedef float aligned_quad __attribute__((vector_size(16)));
    #define EACH_OF_QUAD(x) ((quad){x(0), x(1), x(2), x(3)})
    #define QUAD_MAX(i) a[i] > b[i] ? a[i] : b[i]
    #define QUAD_MIN(i) a[i] < b[i] ? a[i] : b[i]
    static inline quad quad_max(quad a, quad b) { return EACH_OF_QUAD(QUAD_MAX); }
    static inline quad quad_min(quad a, quad b) { return EACH_OF_QUAD(QUAD_MIN); }
    static inline quad where_equal(quad a, quad b, quad then, quad otherwise) {
        typedef int bits __attribute__((vector_size(16)));
        bits equal = (bits)(a == b);
        return (quad)((equal & (bits)then) | (~equal & (bits)otherwise));
    }
    static inline int any_above(quad a, quad b) {
        typedef long long pair __attribute__((vector_size(16)));
        pair above = (pair)(a > b);
        return (above[0] | above[1]) != 0;
    }
    static inline quad four_of(float a) { return (quad){a, a, a, a}; }
    """
    ctypedef float Quad "quad"
    ctypedef float AlignedQuad "aligned_quad"
    Quad quad_max(Quad a, Quad b) noexcept
    Quad quad_min(Quad a, Quad b) noexcept
    Quad where_equal(Quad a, Quad b, Quad then, Quad otherwise) noexcept
    bint any_above(Quad a, Quad b) noexcept
    Quad four_of(float a) noexcept


cdef union Lanes:  # a number for each seat, so that all players are worked on at once
    float of[8]
    Quad halves[2]
    AlignedQuad alignment  # a half that straddles two cache lines is slow to load


cdef inline Quad quad_clip(Quad a, float least, float most) noexcept nogil:
    return quad_min(quad_max(a, four_of(least)), four_of(most))
