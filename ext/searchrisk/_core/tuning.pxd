cdef float TUNE[64]
