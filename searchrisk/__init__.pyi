from .errors import IllegalMoveError as IllegalMoveError
from .errors import InputError as InputError
