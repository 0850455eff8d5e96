from .errors import IllegalMoveError as IllegalMoveError
from .errors import InputError as InputError
from .maps import Map as Map
from .maps import load_map as load_map
