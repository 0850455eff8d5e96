import networkx as nx

from searchrisk.maps.graph import chokepoints


def test_chokepoints_are_the_articulation_points():
    for seed in range(100):
        graph = nx.random_labeled_tree(2 + seed % 20, seed=seed)
        graph.add_edges_from(nx.gnm_random_graph(len(graph), seed % 7, seed).edges)
        near = [list(graph[t]) for t in range(len(graph))]
        assert chokepoints(near) == set(nx.articulation_points(graph))
