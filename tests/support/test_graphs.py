from jarpress.support.graphs import UnionFind


def test_the_lowest_member_represents_a_set():
    sets = UnionFind(4)
    sets.union(3, sets.add())
    sets.union(4, 1)
    assert [sets.find(item) for item in range(5)] == [0, 1, 2, 1, 1]
