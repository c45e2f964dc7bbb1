"""The paragraph that a paper's methods section needs in order to report a result."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from pathloom.errors import listed
from pathloom.knowledge.fingerprints import LEARNED, TRAINED_ON, learned_notes
from pathloom.knowledge.memberships import KNOWLEDGE
from pathloom.methods.registry import all_methods
from pathloom.runtime.release import __version__

if TYPE_CHECKING:
    from pathloom.result import Result

# Longer lists of terminals belong in a supplement.
MOST_NAMED = 60
ULM = (
    "Badia-i-Mompel et al. (2022). decoupleR: ensemble of computational methods to infer "
    "biological activities from omics data. Bioinformatics Advances 2, vbac016."
)
_TOLD_IN_PROSE = {"interactome", "checksum", "job", "pathway", "subgraph", "augments", "version"}
_TOLD_IN_PROSE |= {"datasets", "knowledge", "lists", "context", "corrections"}
CALLED = {
    "interactome": "the signed network",
    "go": "the Gene Ontology",
    "gene-sets": "the gene sets",
}


def methods_paragraph(result: "Result") -> str:
    """Prose with the software's version, the method's citations, every parameter and the inputs.

    It uses these keys of ``result.provenance`` where they are present: ``interactome``,
    ``checksum``, ``pathway``, ``job``, ``augments`` (a job), ``version`` (of the Pathloom that
    ran it) and ``subgraph`` (a mapping of restrictions). Any others are listed as they are.

    >>> import pathloom
    >>> network = pathloom.Network.from_arcs([("EGFR", "GRB2", 0.9), ("GRB2", "ELK1", 0.8)])
    >>> "k = 5" in methods_paragraph(pathloom.run("pathlinker", network, ["EGFR"], ["ELK1"], k=5))
    True
    """
    known = {key: value for key, value in result.provenance.items() if _is_set(value)}
    software = f"Pathloom {known.get('version') or __version__}"
    source, _, pathway = str(known.get("pathway", "signalling")).rpartition(":")
    subject = f"the {pathway} pathway" + (f" ({known['pathway']})" if source else "")
    how, references = _method(result.method, result.parameters)
    sentences = [f"We reconstructed {subject} with {software}{how}."]
    parameters = result.parameters
    if readout := result.details.get("readout"):
        sentences = [f"We predicted the effects of losing each protein with {software}{how}."]
        parameters = parameters | {"readout": readout}
    if parameters:
        sentences.append(f"The parameters were {_settings(parameters)}.")
    sentences += [*_networks(known, result), *_terminals(result), *_outcome(result)]
    if "augments" in known:
        sentences.append(f"Its proteins were taken from the result of job {known['augments']}.")
    if trained_on := known.pop(TRAINED_ON, None):
        sentences.append(f"The model was trained on the pathways {listed(trained_on, MOST_NAMED)}.")
    if known.pop(LEARNED, None):
        sentences += learned_notes([result])
    if observations := known.pop("observations", None):
        sentences.append(
            "Proteins and interactions that the lab had refuted were left out, and confirmed "
            f"interactions got the highest confidence (observations used: {len(observations)})."
        )
    if "context" in known:
        sentences.append(
            f"Proteins that are not expressed in {known['context']} (under one transcript per "
            "million) were left out, but for the inputs."
        )
    if corrections := known.get("corrections"):
        sentences.append(f"The lab's own corrections of signs were used ({len(corrections)}).")
    if "job" in known:
        sentences.append(f"It is stored as job {known['job']}.")
    if others := {key: value for key, value in known.items() if key not in _TOLD_IN_PROSE}:
        sentences.append(f"Also recorded: {_settings(others)}.")
    if references:
        sentences.append("References:")
        sentences += (f"[{n}] {text.rstrip('.')}." for n, text in enumerate(references, 1))
    return " ".join(sentences)


def _method(name: str, parameters: Mapping[str, Any]) -> tuple[str, list[str]]:
    """The clause that names the method, and the references that it numbers."""
    if name == "consensus":
        return ", as the consensus of several reconstructions, ranked by their votes", []
    methods = all_methods()
    references: list[str] = []

    def cited(label: str, citation: str) -> str:
        if not citation:
            return label
        if citation not in references:
            references.append(citation)
        return f"{label} [{references.index(citation) + 1}]"

    if name == "mechanism":
        scored = cited("a univariate linear model", ULM)
        joined = "the best-supported signed routes that agree with the measurements"
        if parameters.get("routes") != "supported":
            joined = cited("CARNIVAL's formulation", methods["causal"].citation)
        return (
            f", scoring regulators by {scored}, testing the scores against shuffled tables, and "
            f"joining them to their sources by {joined}"
        ), references
    if name.startswith("praug-"):
        from pathloom.methods.praug import CITATION

        # The base may be a lab's own method, which only its workers have.
        base = name.removeprefix("praug-")
        first = cited(base, methods[base].citation if base in methods else "")
        then = cited("PRAUG", CITATION)
        return f", running the {first} method and augmenting its result with {then}", references
    if not name:
        return "", []
    own = cited(name, methods[name].citation if name in methods else "")
    return f", using the {own} method", references


def _networks(known: Mapping[str, Any], result: "Result") -> Iterator[str]:
    read, own = known.get("datasets", []), known.get("interactome")
    signed = [each for each in read if each["kind"] == "interactome" and each["name"] != own]
    method = all_methods().get(result.method)
    only_signed = result.method == "mechanism" or (
        method and "signed_network" in method.default_options.needs()
    )
    if signed and only_signed:
        yield f"The network was {_dataset(signed[0], 'the signed network')}."
        if result.parameters.get("routes") != "supported":
            read = [each for each in read if each["kind"] != "interactome"]
        read = [each for each in read if each is not signed[0]]
    elif own:
        credited = [each for each in read if (each["kind"], each["name"]) == ("interactome", own)]
        described = credited[0] if credited else {"name": own, "checksum": known.get("checksum")}
        yield f"The network was {_dataset(described, 'the interactome')}."
        read = [each for each in read if each not in credited]
    elif "checksum" in known:
        yield f"The network's checksum was {known['checksum']}."
    if read:
        yield f"It also drew on {_series([_dataset(each) for each in read])}."
    elif knowledge := known.get("knowledge"):
        yield f"It also drew on {_series([KNOWLEDGE.get(each, each) for each in knowledge])}."
    restrictions = known.get("subgraph")
    if isinstance(restrictions, Mapping):
        # A floor of 0 restricts nothing, whereas an expression level of 0 may.
        active = (each for each in restrictions.items() if each != ("min_confidence", 0))
        restrictions = _settings({name: value for name, value in active if _is_set(value)})
    if restrictions:
        yield f"The search was restricted to a subgraph with {_value(restrictions)}."


def datasets_in_words(read: list[Mapping[str, Any]]) -> str:
    return _series(
        [
            _dataset(each, "the interactome" if each["kind"] == "interactome" else None)
            for each in read
        ]
    )


def _dataset(each: Mapping[str, Any], called: str | None = None) -> str:
    called = called or CALLED.get(each["kind"], f"the {each['kind']}")
    facts = [each.get("credit"), each.get("checksum") and f"checksum {each['checksum']}"]
    told = "; ".join(filter(None, facts))
    return f"{called} “{each['name']}”" + f" ({told})" * bool(told)


def _terminals(result: "Result") -> list[str]:
    symbols = {each: symbol for each, symbol in result.symbols.items() if symbol != each}
    sentences = []
    proteins = result.proteins
    hits = proteins["protein"][proteins["role"] == "hit"].tolist() if "role" in proteins else []
    for role, given in (("source", result.sources), ("target", result.targets), ("hit", hits)):
        values = result.provenance.get("lists", {}).get(f"{role}s")
        # Only where signs are read does a source's sign say that it was switched on or off.
        signs = (
            values
            if isinstance(values, Mapping) and role == "source" and "state" in proteins
            else {}
        )
        if result.method == "mechanism" and role == "source":
            # Its values are measured activities, which may even contradict a source.
            signs = dict(zip(proteins["protein"], proteins["state"], strict=True))
        names = sorted(_protein(each, symbols, signs.get(each)) for each in given)
        if len(names) == 1:
            sentences.append(f"The {role} was {names[0]}.")
        elif names:
            sentences.append(f"The {len(names):,} {role}s were {_series(names)}.")
    return sentences


def _protein(protein: str, symbols: Mapping[str, str], sign: float | None) -> str:
    facts = [protein] * (protein in symbols) + [
        "activated" if sign and sign > 0 else "inhibited"
    ] * bool(sign)
    return symbols.get(protein, protein) + f" ({', '.join(facts)})" * bool(facts)


def _outcome(result: "Result") -> list[str]:
    if result.edges.empty:
        proteins = f"{_count(len(result.proteins), 'protein')} and " if len(result.proteins) else ""
        return [f"The result has {proteins}no edges."]
    size = f"{_count(len(result.edges), 'edge')} among {_count(len(result.proteins), 'protein')}"
    if len(result.paths):
        size += f", on {_count(len(result.paths), 'path')}"
    if result.sources and result.targets:
        size += (
            f", and reaches {len(result.reached_sources):,} of "
            f"{_count(len(result.sources), 'source')} and {len(result.reached_targets):,} of "
            f"{_count(len(result.targets), 'target')}"
        )
    sentences = [f"The result has {size}."]
    if result.objective is not None:
        sentences.append(f"Its objective value is {result.objective:.6g}.")
    if result.optimal is not None:
        sentences.append(f"It was {'' if result.optimal else 'not '}proven optimal.")
    if result.cut_in_tie:
        sentences.append("The cut-off fell within a tie, so equally good answers were left out.")
    return sentences


def _series(names: list[str]) -> str:
    if len(names) == 1 or len(names) > MOST_NAMED:
        return listed(names, MOST_NAMED)
    return f"{', '.join(names[:-1])} and {names[-1]}"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _is_set(value: Any) -> bool:
    return value not in (None, "", [], {})


def _settings(values: Mapping[str, Any]) -> str:
    return ", ".join(f"{name} = {_value(value)}" for name, value in values.items())


def _value(value: Any) -> str:
    if isinstance(value, Mapping):
        return f"({_settings(value)})"
    if isinstance(value, list | tuple):
        return f"({', '.join(map(_value, value))})" if value else "none"
    return str(value).lower() if value is None or isinstance(value, bool) else str(value)
