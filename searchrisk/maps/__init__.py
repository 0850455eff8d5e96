"""Boards: the built-in ones, inline JSON, and the files of Domination, Conquest and Lux."""

from searchrisk.maps.boards import BUILT_IN
from searchrisk.maps.loading import MapSpec, load_map, parse_map
from searchrisk.maps.model import Continent, Map

__all__ = ["BUILT_IN", "Continent", "Map", "MapSpec", "load_map", "parse_map"]
