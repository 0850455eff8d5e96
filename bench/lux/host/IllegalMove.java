package com.sillysoft.lux;

/** A move that the referee refuses. It always ends the run. */
final class IllegalMove extends RuntimeException {
    private static final long serialVersionUID = 1;

    IllegalMove(String cause) {
        super(cause);
    }

    static void unless(boolean legal, String cause) {
        if (!legal) throw new IllegalMove(cause);
    }
}
