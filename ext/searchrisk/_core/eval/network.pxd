from searchrisk._core.eval.evaluator cimport Evaluator
from searchrisk._core.eval.layers cimport Layer


cdef class Network(Evaluator):
    cdef bytes values
    cdef Layer table_layer, player_layer, context_layer, hidden_layer
    cdef const float* first_bias
    cdef const float* second_bias
    cdef const float* output
    cdef const float* direct
