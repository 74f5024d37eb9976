"""A small floor as a graph. A spot is a cell's number, in the order of first visits."""

from gridvac_fw.agent import ABSENT, DX, DY, MOVES

MAX_SPOTS = 150  # the distances take this squared in bytes


def _key(x: int, y: int) -> int:
    return y * 4096 + x


class FloorGraph:
    def __init__(self) -> None:
        self._spot_by_key: dict[int, int] = {}
        self._keys: list[int] = []
        self.spots = 0
        self.neighbours: list[bytes] = []
        self.distances: list[bytearray] = []  # in moves, as `distances[start][goal]`

    def spot_at(self, x: int, y: int) -> int:
        """Numbers a cell that is new. ABSENT when there is no number left for it."""
        key = _key(x, y)
        if key not in self._spot_by_key and self.spots < MAX_SPOTS:
            self._spot_by_key[key] = self.spots
            self._keys.append(key)
            self.spots += 1
        return self._spot_by_key.get(key, ABSENT)

    def link(self) -> None:
        """Call once, when all the spots are numbered."""
        offsets = [_key(DX[move], DY[move]) for move in MOVES]
        spots = self._spot_by_key
        self.neighbours = [
            bytes([spots[key + offset] for offset in offsets if key + offset in spots])
            for key in self._keys
        ]

    def measure_next(self) -> None:
        """Call once for each spot, after `link`."""
        start, neighbours = len(self.distances), self.neighbours
        row, queue = bytearray(self.spots), [start]
        for spot in queue:
            for beside in neighbours[spot]:
                if not row[beside] and beside != start:
                    row[beside] = row[spot] + 1
                    queue.append(beside)
        self.distances.append(row)

    def move_between(self, spot: int, neighbour: int) -> int:
        offset = self._keys[neighbour] - self._keys[spot]
        for move in MOVES:
            if offset == _key(DX[move], DY[move]):
                return move
        raise ValueError("the spots are not neighbours")

    def walk_through(self, stops: list[int]) -> list[int]:
        """Every spot entered on the shortest closed walk through the stops in their order."""
        walk, spot = [], stops[-1]
        for stop in stops:
            to_stop = self.distances[stop]
            while to_stop[spot] > 1:
                for beside in self.neighbours[spot]:
                    if to_stop[beside] < to_stop[spot]:
                        spot = beside
                        break
                walk.append(spot)
            if spot != stop:
                walk.append(stop)
                spot = stop
        return walk
