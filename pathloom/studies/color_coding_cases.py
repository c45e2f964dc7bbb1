"""The pathways and figures of Yeh et al. (2012), and where a network has their proteins."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from pathloom.errors import InputError, listed
from pathloom.model.network import Mask
from pathloom.model.ontology import COMPARTMENTS, Annotations
from pathloom.names import Names
from pathloom.studies.registry import StudyInputs

# Each symbol's ORF or accession, for the networks that come without name tables.
YEAST_IDS = """
    BCK1 YJL095W  CDC42 YLR229C  DIG1 YPL049C  DIG2 YDR480W  FUS3 YBL016W  GPA1 YHR005C
    KSS1 YGR040W  MID2 YLR332W  MKK1 YOR231W  PKC1 YBL105C  RAS2 YNL098C  RHO1 YPR165W
    RLM1 YPL089C  SLT2 YHR030C  STE3 YKL178C  STE4 YOR212W  STE7 YDL159W  STE11 YLR362W
    STE12 YHR084W  STE18 YJR086W  STE20 YHL007C  TEC1 YBR083W
"""
HUMAN_IDS = """
    AKT1 P31749  AKT2 P31751  AKT3 Q9Y243  AR P10275  ATM Q13315  BCL2 P10415  BRCA1 P38398
    BRCA2 P51587  CAV1 Q03135  CCND1 P24385  CDH1 P12830  CHUK O15111  EGFR P00533  ESR1 P03372
    HLA-B P01889  IKBKB O14920  IKBKG Q9Y6K9  MYC P01106  NCOA4 Q13772  NFKB1 P19838
    NFKBIA P25963  NR3C1 P04150  PCNA P12004  PDPK1 O15530  PIK3CA P42336  PIK3CB P42338
    PIK3CD O00329  PIK3R1 P27986  PIK3R2 O00459  PIK3R3 Q92569  RB1 P06400  RELA Q04206
    RNF14 Q9UBS8  SMAD2 Q15796  SMARCA4 P51532  TP53 P04637  YWHAZ P63104
"""
# The paper's sources: the plasma membrane, and receptor activity under its old and new ids.
SOURCE_TERMS = {COMPARTMENTS["membrane"], "GO:0004872", "GO:0038023"}
NO_GO = "left out, since no GO annotation reaches this network: see `pathloom load go --help`"


@dataclass(frozen=True)
class Chain:
    """A pathway's main chain, model-labelled. Any of the symbols joined by / fills a step."""

    name: str
    text: str
    # The paper's rule gives one more than the steps, and it also reports other lengths.
    lengths: tuple[int, ...]

    @property
    def steps(self) -> list[list[str]]:
        return [step.split("/") for step in self.text.split()]

    @property
    def ends(self) -> list[str]:
        return [self.steps[0][0], self.steps[-1][0]]


@dataclass(frozen=True)
class Case:
    """One of the paper's two data sets."""

    organism: str
    # What to load if the network is of another organism.
    example: str
    ids: str
    chains: tuple[Chain, ...]
    # The ends between which the pre-traversed length is timed.
    timed_ends: tuple[str, str]
    # The paper's own figures, by the name of the measure.
    reported: Mapping[str, str]
    # The genes that the paper points out on its paths.
    highlighted: str = ""


# The chains follow WikiPathways WP510.
YEAST = Case(
    "yeast",
    "DIP weighted by co-expression",
    YEAST_IDS,
    (
        Chain(
            "pheromone response",
            "STE3 GPA1 STE4 STE18 CDC42 STE20 STE11 STE7 FUS3 DIG1 DIG2 STE12",
            (9, 13),
        ),
        Chain("filamentous growth", "RAS2 CDC42 STE20 STE11 STE7 KSS1 DIG1 STE12 TEC1", (10,)),
        Chain("cell wall integrity", "MID2 RHO1 PKC1 BCK1 MKK1 SLT2 RLM1", (8,)),
    ),
    ("STE3", "STE12"),
    {
        "proteins": "3,789",
        "interactions": "14,707",
        "longest shortest path": "9",
        "hubs (degree 8 or more)": "31.1%",
        "leaves (degree 1)": "19.1%",
        "articulation points": "482",
        "articulation points that are not hubs": "220",
        "enriched, best of all pairs": "66%",
        "pheromone response, length 9: F, filtered before the cut": "0.59",
    },
)
# The chain is the route through PI3K, AKT and NF-kB.
PROSTATE = Case(
    "human",
    "HPRD weighted by co-expression",
    HUMAN_IDS,
    (
        Chain(
            "EGFR to BCL2",
            "EGFR PIK3CA/PIK3CB/PIK3CD/PIK3R1/PIK3R2/PIK3R3 PDPK1 AKT1/AKT2/AKT3 "
            "CHUK/IKBKB/IKBKG NFKBIA NFKB1/RELA BCL2",
            (9, 15),
        ),
    ),
    ("HLA-B", "YWHAZ"),
    {
        "proteins": "4,767",
        "interactions": "21,878",
        "longest shortest path": "11",
        "hubs (degree 8 or more)": "29.6%",
        "leaves (degree 1)": "19.5%",
        "articulation points": "639",
        "articulation points that are not hubs": "231",
        "EGFR to BCL2, length 15: enriched": "100%",
        "EGFR to BCL2, length 15: highlighted genes": "17 of 17",
    },
    "AR TP53 MYC BRCA1 BRCA2 RNF14 CCND1 ATM ESR1 NCOA4 SMARCA4 PCNA SMAD2 CAV1 RB1 CDH1 NR3C1",
)


class Setting:
    """A case on a lab's network. It refuses a network of another organism."""

    def __init__(self, case: Case, inputs: StudyInputs) -> None:
        self.case, self.inputs = case, inputs
        self.network, self.seed = inputs.network, inputs.seed
        self.names = inputs.names or inputs.network.names or Names()
        words = case.ids.split()
        # The network's id for each of the case's symbols that it has.
        self.found: dict[str, str] = {}
        for symbol, primary in zip(words[::2], words[1::2], strict=True):
            for verdict in self.names.resolve([primary, symbol], within=self.network.index):
                if verdict.usable and verdict.protein:
                    self.found.setdefault(symbol, verdict.protein)
        if all(self.lacks(chain.ends) for chain in case.chains):
            ends = " or ".join(" and ".join(chain.ends) for chain in case.chains)
            raise InputError(
                f"This study needs a {case.organism} interactome that has {ends}, and this one "
                f"has proteins such as {listed(self.network.ids[:3])}. Choose one such as "
                f"{case.example}, or load the names for its ids."
            )

    def lacks(self, symbols: list[str]) -> str:
        """Why an experiment on these proteins is left out, or nothing if all are there."""
        missing = [symbol for symbol in symbols if symbol not in self.found]
        return f"left out, since the network lacks {listed(missing)}" if missing else ""

    def label(self, protein: str) -> str:
        return self.names.symbol(protein) or self._symbols.get(protein, protein)

    def findings(self, experiment: str, measured: Mapping[str, Any]) -> pd.DataFrame:
        """Measures as text, beside the paper's."""
        rows = [
            (experiment, measure, self.case.reported.get(measure, ""), str(value))
            for measure, value in measured.items()
        ]
        return pd.DataFrame(rows, columns=["experiment", "measure", "paper", "here"])

    @cached_property
    def annotations(self) -> Annotations | None:
        """None unless they reach a protein of the network."""
        if self.inputs.annotations is None:
            return None
        annotations = self.inputs.annotations.onto(self.network.ids, self.names)
        return annotations if self.network.mask(annotations.table["protein"]).any() else None

    @cached_property
    def terminals(self) -> tuple[Mask, Mask] | None:
        """Membrane proteins and receptors, and nuclear proteins. None if either set is empty."""
        if self.annotations is None:
            return None
        ontology = self.annotations.ontology
        known = {*ontology.terms["id"], *ontology.replaced["old"]}
        sources, targets = (
            self.network.mask(self.annotations.proteins_of(known & terms))
            for terms in (SOURCE_TERMS, {COMPARTMENTS["nucleus"]})
        )
        return (sources, targets) if sources.any() and targets.any() else None

    @cached_property
    def _symbols(self) -> dict[str, str]:
        names: dict[str, str] = {}
        if self.annotations is not None:
            names |= self.annotations.table.set_index("protein")["symbol"].dropna().to_dict()
        return names | {protein: symbol for symbol, protein in self.found.items()}
