package com.sillysoft.lux;

import java.io.IOException;

interface Seat {
    /** Makes one move or more. It is called again for as long as its player is to move. */
    void play() throws IOException;
}
