from enum import IntEnum

class MoveKind(IntEnum):
    CLAIM = 0
    CAPITAL = 1
    PLACE = 2
    TRADE = 3
    ATTACK = 4
    END_ATTACK = 5
    OCCUPY = 6
    FORTIFY = 7
    END_TURN = 8
