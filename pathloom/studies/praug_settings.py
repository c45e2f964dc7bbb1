"""The runs of the PRAUG study, by the labels that they have in its tables and plots."""

from collections.abc import Iterator, Mapping
from typing import Any

from pathloom.analysis.evaluation.truth import BASE_METHODS
from pathloom.methods.running import run
from pathloom.model.network import Network
from pathloom.model.pathway import Pathway
from pathloom.result import Result

AUGMENTED = tuple(f"praug-{name}" for name in BASE_METHODS)
ORACLES = ("praug-gt-nodes", "praug-gt-edges")
WHOLE_WALK = "rwr tau=1"
# What is scored for proteins too, and stored with the lab's other scores.
MAIN_LABELS = (*BASE_METHODS, *AUGMENTED, *ORACLES, WHOLE_WALK)
SWEEPS: dict[str, tuple[str, tuple[float, ...]]] = {
    "pathlinker": ("k", (50, 100, 500, 1000, 5000)),
    "rwr": ("tau", (0.1, 0.2, 0.3, 0.5, 0.75)),
}
TRAVERSALS: dict[str, dict[str, Any]] = {
    "bfs": {"traversal": "bfs"},
    "weighted": {"weighted": True},
    "bfs weighted": {"traversal": "bfs", "weighted": True},
}
# The longer rankings that the paper's figure of proteins shows in place of the defaults.
PROTEIN_LABELS = ("pathlinker k=5000", "rwr tau=0.5", *list(BASE_METHODS)[2:])


def swept_labels(method: str) -> list[str]:
    parameter, values = SWEEPS[method]
    return [f"{method} {parameter}={value}" for value in values]


def run_settings(
    network: Network, pathway: Pathway, base_results: Mapping[str, Result]
) -> Iterator[tuple[str, Result]]:
    """Every labelled result for a pathway."""

    def augmented(base: Result, **traversal: Any) -> Result:
        # The same as praug-METHOD, without running the method again.
        proteins = [*base.sources, *base.proteins["protein"].tolist()]
        return run("praug", network, pathway=pathway, proteins=proteins, **traversal)

    yield from base_results.items()
    for name, result in base_results.items():
        yield f"praug-{name}", augmented(result)
    for oracle in ORACLES:
        yield oracle, run(oracle, network, pathway=pathway)
    yield WHOLE_WALK, run("rwr", network, pathway=pathway, tau=1)
    for name, (parameter, values) in SWEEPS.items():
        for variant, traversal in TRAVERSALS.items():
            yield f"praug-{name} {variant}", augmented(base_results[name], **traversal)
        for label, value in zip(swept_labels(name), values, strict=True):
            parameters = {**BASE_METHODS[name], parameter: value}
            result = run(name, network, pathway=pathway, **parameters)
            yield label, result
            yield f"praug-{label}", augmented(result)
