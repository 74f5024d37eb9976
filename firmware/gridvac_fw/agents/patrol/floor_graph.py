"""A small floor as a graph. Its nodes are the cells, numbered in the order of first visits."""

from gridvac_fw.agent import ABSENT, DX, DY, MOVES

MAX_NODES = 150  # the distances take this squared in bytes


def _key(x: int, y: int) -> int:
    return y * 4096 + x


class FloorGraph:
    def __init__(self) -> None:
        self._node_by_key: dict[int, int] = {}
        self._keys: list[int] = []
        self.nodes = 0
        self.neighbours: list[bytes] = []
        self.distances: list[bytearray] = []  # in moves, as `distances[start][goal]`

    def node_at(self, x: int, y: int) -> int:
        """Numbers a cell that is new. ABSENT when there is no number left for it."""
        key = _key(x, y)
        if key not in self._node_by_key and self.nodes < MAX_NODES:
            self._node_by_key[key] = self.nodes
            self._keys.append(key)
            self.nodes += 1
        return self._node_by_key.get(key, ABSENT)

    def link(self) -> None:
        """Call once, when all the nodes are numbered."""
        offsets = [_key(DX[move], DY[move]) for move in MOVES]
        nodes = self._node_by_key
        self.neighbours = [
            bytes([nodes[key + offset] for offset in offsets if key + offset in nodes])
            for key in self._keys
        ]

    def measure_next(self) -> None:
        """One breadth-first search. Call it once for each node, after `link`."""
        start, neighbours = len(self.distances), self.neighbours
        row, queue = bytearray(self.nodes), [start]
        for node in queue:
            for beside in neighbours[node]:
                if not row[beside] and beside != start:
                    row[beside] = row[node] + 1
                    queue.append(beside)
        self.distances.append(row)

    def move_between(self, node: int, neighbour: int) -> int:
        offset = self._keys[neighbour] - self._keys[node]
        for move in MOVES:
            if offset == _key(DX[move], DY[move]):
                return move
        raise ValueError("the nodes are not neighbours")

    def walk_through(self, stops: list[int]) -> list[int]:
        """Every node entered on the shortest closed walk through the stops in their order."""
        walk, node = [], stops[-1]
        for stop in stops:
            to_stop = self.distances[stop]
            while to_stop[node] > 1:
                for beside in self.neighbours[node]:
                    if to_stop[beside] < to_stop[node]:
                        node = beside
                        break
                walk.append(node)
            if node != stop:
                walk.append(stop)
                node = stop
        return walk
