from .errors import IllegalMoveError as IllegalMoveError
from .errors import InputError as InputError
from .maps import Map as Map
from .maps import load_map as load_map
from .positions import Move as Move
from .positions import Position as Position
from .positions.moves import describe_move as describe_move
from .rules import Rules as Rules
