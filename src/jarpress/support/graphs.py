"""Disjoint sets over dense ids."""

from typing import final


@final
class UnionFind:
    def __init__(self, size: int = 0) -> None:
        self._parents = list(range(size))

    def add(self) -> int:
        self._parents.append(len(self._parents))
        return len(self._parents) - 1

    def find(self, item: int) -> int:
        parents = self._parents
        while parents[item] != item:
            parents[item] = parents[parents[item]]
            item = parents[item]
        return item

    def union(self, first: int, second: int) -> None:
        """The lower root stays the root."""
        first, second = self.find(first), self.find(second)
        self._parents[max(first, second)] = min(first, second)
