"""The textbook's signs, links and proteins: in signalling and by cascade, beside baselines."""

import sys
from collections import Counter
from functools import partial
from pathlib import Path

from harness import public_data, seconds, show

import pathloom

sys.path.append(str(Path(__file__).parents[2]))
from tests import knowledge as known
from tests import wiring


def signs(data, omnipath):
    signor = pathloom.build_signalling(known.signor(data).statements, names=omnipath.names)
    networks = {"signalling": known.signalling(data), "SIGNOR": signor, "OmniPath": omnipath}
    for name, network in networks.items():
        pairs = wiring.textbook_signs(data, network)
        wrong = pairs["found"] == -pairs["sign"]
        yield {
            "network": name,
            "right": (pairs["found"] == pairs["sign"]).sum(),
            "wrong": wrong.sum(),
            "wrong, undisputed": (wrong & ~pairs["disputed"]).sum(),
            "disputed": pairs["disputed"].sum(),
        }


def first_30(network, sources, targets):
    """PathLinker's best paths, up to 30 proteins in between."""
    result = pathloom.run("pathlinker", network, sources, targets, k=500)
    last = result.proteins.query("role == 'intermediate'")["rank"][:30].max()
    result.edges = result.edges[result.edges["rank"] <= last]
    return result


def measure(name, ask, data):
    row = {"method": name}
    links = {
        "9 questions": wiring.textbook_wiring(data),
        "12 more": wiring.read_wiring(wiring.TUNING_WIRING),
        "6 held out": wiring.read_wiring(wiring.FURTHER_WIRING),
    }
    for title, questions in links.items():
        answers = (each.verdicts(ask(each.sources, each.targets)) for each in questions)
        found = Counter(verdict for each in answers for verdict in each.values())
        row[title] = f"{found['holds']} of {found.total()}, {found['wrong']} wrong"
    proteins = known.textbook_questions(data), known.read_questions(known.FURTHER_CASCADES)
    for title, questions in zip(("59 proteins", "58 proteins"), proteins, strict=True):
        row[title] = sum(each.steps_in(ask(each.sources, each.targets)) for each in questions)
    return row | {"seconds": seconds(partial(ask, ["EGFR"], ["ELK1"]), 3)}


if __name__ == "__main__":
    data = public_data()
    network, knowledge = known.human_knowledge(data)
    omnipath = pathloom.read_network(data / "causal/omnipath-2024.tsv.gz", names=network.names)
    show(list(signs(data, omnipath)))
    cascade = partial(pathloom.run, "cascade", network)
    methods = {
        "cascade": partial(cascade, **knowledge),
        "cascade with OmniPath": partial(cascade, **knowledge | {"signed_network": omnipath}),
        "cascade with signalling alone": partial(cascade, signed_network=known.signalling(data)),
        "pathlinker on signalling": partial(first_30, known.signalling(data)),
        "cascade on the interactome": cascade,
        "pathlinker on the interactome": partial(first_30, network),
    }
    show([measure(name, ask, data) for name, ask in methods.items()])
