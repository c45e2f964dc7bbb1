"""The service on the human interactome: a load, one job, the study's 348 jobs, and robustness.

The peers are a bare batched write of the same relationships, and igraph's search for 500 paths.
"""

from functools import partial

import neo4j
from harness import public_data, seconds, show
from labs import Stack, fresh_lab, load_human, load_netpath, metered, programs
from pathlinker import PEER_K, igraph_problem

import pathloom
from pathloom.analysis.evaluation.truth import BASE_METHODS
from pathloom.client.job import Job
from pathloom.client.lab import Lab

BATCH_ROWS = 20_000
BARE_NODES = "UNWIND $ids AS id CREATE (n:Bare {id: id}) RETURN id, elementId(n)"
BARE_WRITE = """
UNWIND range(0, size($tail) - 1) AS i
MATCH (a) WHERE elementId(a) = $tail[i]
MATCH (b) WHERE elementId(b) = $head[i]
CREATE (a)-[:BARE {interactome: 'bare', confidence: $confidence[i], directed: $directed[i],
                   evidence: $evidence[i]}]->(b)
"""


def bare_write(stack: Stack, network: pathloom.Network) -> float:
    """Only the relationships are timed: the file is already parsed, and the nodes exist."""
    url, login = stack.bolt_login()
    with neo4j.GraphDatabase.driver(url, auth=login) as driver:
        nodes = dict(map(tuple, driver.execute_query(BARE_NODES, ids=list(network.ids)).records))
        table = network.interactions[["tail", "head", "confidence", "directed", "evidence"]]
        table = table.assign(tail=table["tail"].map(nodes), head=table["head"].map(nodes))
        starts = range(0, len(table), BATCH_ROWS)
        batches = [table[start : start + BATCH_ROWS].to_dict("list") for start in starts]
        return seconds(lambda: [driver.execute_query(BARE_WRITE, each) for each in batches], 1)


def igraph_search(network: pathloom.Network) -> float:
    pathways, _ = pathloom.read_pathways(public_data() / "human/netpath", source="netpath")
    graph, costs = igraph_problem(network, next(each for each in pathways if each.id == "Wnt"))
    ends = network.protein_count, network.protein_count + 1
    return seconds(partial(graph.get_k_shortest_paths, *ends, PEER_K, weights=costs), 3)


def study_jobs(lab: Lab) -> list[str]:
    methods = [*BASE_METHODS, *(f"praug-{name}" for name in BASE_METHODS)]
    parameters = {"min_edges": 0, "costs": "log"}
    request = {"methods": methods, "pathways": "netpath:*", "parameters": parameters}
    jobs = lab.start("batch", interactome="human", force=True, **request).result()["jobs"]
    assert jobs["state"].tolist() == ["succeeded"] * 348, jobs["state"].value_counts()
    return jobs["job"].tolist()


def one_by_one(lab: Lab, records: list[dict]) -> None:
    """The same jobs, each submitted in a call of its own, and then each fetched."""
    on = {"interactome": "human", "force": True}
    jobs = [lab.submit(e["method"], pathway=e["pathway"], **on, **e["parameters"]) for e in records]
    for job in jobs:
        job.result()


def main() -> None:
    network = pathloom.read_network(public_data() / "human/interactome.tsv.gz")
    search = igraph_search(network)
    with fresh_lab() as (stack, _):
        first_bare, later_bare = bare_write(stack, network), bare_write(stack, network)
    with fresh_lab() as (stack, lab):
        service = programs(stack, "service")
        first_load, first_mb = metered(partial(load_human, lab), service)
        later_load, later_mb = metered(partial(load_human, lab, "again"), service)
        load_netpath(lab)

        def job(method: str = "praug-pathlinker") -> Job:
            submitted = lab.submit(method, interactome="human", pathway="netpath:Wnt", force=True)
            submitted.result()
            return submitted

        first_job = seconds(job, 1)
        seconds(job, 10)
        warm_job = seconds(job, 21)
        batches = [seconds(partial(study_jobs, lab), 1) for _ in range(2)]
        records = [lab.job(each).record for each in study_jobs(lab)]
        singly = seconds(partial(one_by_one, lab, records), 1)
        subject = job("pathlinker")
        draws = seconds(lambda: lab.start("doubt", job=subject, draws=100, force=True).result(), 3)

    rows = [
        ("first load, on a new stack", first_load, "bare write", first_bare, first_mb),
        ("second load", later_load, "bare write", later_bare, later_mb),
        ("Wnt PRAUG, first job", first_job, "igraph", search, None),
        ("Wnt PRAUG, warm", warm_job, "igraph", search, None),
        ("348 jobs, first batch", batches[0], "igraph", search, None),
        ("348 jobs, second batch", batches[1], "igraph", search, None),
        ("348 jobs, one by one", singly, "igraph", search, None),
        ("100 robustness draws of pathlinker", draws, "igraph", search, None),
    ]
    show(
        [
            {"work": work, "s": ours, "peer": peer, "peer s": theirs}
            | {"share of peer": ours / theirs, "service MB": megabytes}
            for work, ours, peer, theirs, megabytes in rows
        ]
    )


if __name__ == "__main__":
    main()
