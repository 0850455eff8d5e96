from enum import IntEnum

class Start(IntEnum):
    FROM_CLAIM = 0
    FROM_SETUP = 1
    FROM_FIRST_TURN = 2
