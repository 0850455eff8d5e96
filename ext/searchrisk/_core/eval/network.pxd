from searchrisk._core.eval.evaluator cimport Evaluator


cdef struct Layer:
    const float* weights  # [inputs][outputs]
    int inputs
    int outputs


cdef class Network(Evaluator):
    cdef bytearray values
    cdef Layer table_layer, player_layer, context_layer, hidden_layer
    cdef const float* first_bias
    cdef const float* second_bias
    cdef const float* output
    cdef const float* direct
