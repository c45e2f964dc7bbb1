import itertools
import random

import numpy as np
import pandas as pd
import pytest

from pathloom import InputError, Network, read_network
from pathloom.formats.omnipath import read_omnipath
from pathloom.formats.signor import read_signor
from pathloom.knowledge.signalling import build_signalling
from tests.knowledge import signalling, signor
from tests.wiring import textbook_signs

A, B, C, D, E = (f"P0000{number}" for number in range(1, 6))
SIGNOR_TITLES = "ENTITYA TYPEA IDA ENTITYB TYPEB IDB EFFECT MECHANISM RESIDUE SEQUENCE PMID DIRECT"
OMNIPATH_TITLES = (
    "source target is_directed is_stimulation is_inhibition consensus_direction "
    "consensus_stimulation consensus_inhibition sources references"
)
TYPES = {"SIGNOR-C": "complex", "SIGNOR-PF": "proteinfamily", "CHEBI": "smallmolecule"}
TYPES |= {"CID": "chemical", "P": "protein"}
WINDOW = "HDHTGFLtEYVATRW"


def signor_of(folder, *relations):
    """Each relation is an id, an id, an effect, a mechanism and perhaps a residue."""

    def entity(id_):
        return [f"name of {id_}", next(TYPES[each] for each in TYPES if id_.startswith(each)), id_]

    rows = [
        [*entity(a), *entity(b), effect, how, *(site or [""]), WINDOW * len(site), 100 + row, "t"]
        for row, (a, b, effect, how, *site) in enumerate(relations)
    ]
    files = [folder / name for name in ("release.txt", "complexes.tsv", "families.csv")]
    pd.DataFrame(rows, columns=SIGNOR_TITLES.split()).to_csv(files[0], sep="\t", index=False)
    files[1].write_text(f"SIGNOR_ID\tNAME\tMEMBERS\nSIGNOR-C1\tThe pair\t{B};SIGNOR-PF1\n")
    files[2].write_text(f"SIGNOR ID;PROT. FAMILY NAME;LIST OF ENTITIES\nSIGNOR-PF1;F;{C},  {D}\n")
    return read_signor(*files)


def omnipath_of(folder, *rows):
    """Each row is two ids, and its five flags from is_stimulation on."""
    cells = [[a, b, 1, *flags, "SPIKE;SPIKE_LC;HPRD_KEA", "SPIKE:7"] for a, b, flags in rows]
    pd.DataFrame(cells, columns=OMNIPATH_TITLES.split()).to_csv(folder / "o.csv", index=False)
    return read_omnipath(folder / "o.csv")


def arcs_of(network, *columns):
    table = network.interactions.set_index(["tail", "head"])[list(columns)]
    return {pair: tuple(row) for pair, row in table.iterrows()}


def test_signor_gives_families_complexes_and_messengers_and_no_drugs(tmp_path):
    read = signor_of(
        tmp_path,
        (A, "SIGNOR-PF1", "down-regulates activity", "binding"),
        (f"{A}-PRO_0000001", "CHEBI:17489", "up-regulates quantity", "chemical modification"),
        ("CHEBI:17489", "SIGNOR-C1", "up-regulates activity", "chemical activation"),
        (A, "CHEBI:1", "up-regulates quantity", "chemical modification"),
        ("CID:5", A, "down-regulates activity", "chemical inhibition"),
        (B, E, "down-regulates quantity by repression", "transcriptional regulation"),
        (E, A, "unknown", "binding"),
    )
    network = build_signalling(read.statements)
    assert arcs_of(network, "sign", "transcriptional") == {
        **{(A, member): (-1, False) for member in (C, D)},
        **{(member, "SIGNOR-C1"): (1, False) for member in (B, C, D)},
        (A, "CHEBI:17489"): (1, False),
        ("CHEBI:17489", "SIGNOR-C1"): (1, False),
        (B, E): (-1, True),
    }
    assert network.nodes[["kind", "name", "members"]].to_numpy().tolist() == [
        ["molecule", "cAMP", ""],
        ["complex", "name of SIGNOR-C1", f"{B}|{C}|{D}"],
    ]


def test_a_sites_effect_follows_from_who_writes_or_erases_it(tmp_path):
    read = signor_of(
        tmp_path,
        (B, E, "up-regulates", "phosphorylation", "Thr185"),
        (A, E, "up-regulates", "dephosphorylation", "Tyr15"),
        ("SIGNOR-C1", A, "unknown", "phosphorylation", "Ser9"),
    )
    assert read.sites[["protein", "site", "effect"]].to_numpy().tolist() == [
        [A, "S9", 0],
        [E, "T185", 1],
        [E, "Y15", -1],
    ]
    assert read.kinases.table.iloc[:, :3].to_numpy().tolist() == [
        [A, f"{E}_Y15", -1],
        [B, f"{A}_S9", 1],
        [B, f"{E}_T185", 1],
    ]
    assert read.kinases.windows[f"{E}_T185"] == WINDOW.upper()


def test_curators_outweigh_collections_and_doubt_is_marked(tmp_path):
    curated = signor_of(
        tmp_path,
        (A, B, "down-regulates", "binding"),
        (A, B, "up-regulates quantity", "transcriptional regulation"),
        (E, D, "up-regulates", "binding"),
        (E, D, "down-regulates", "cleavage"),
    )
    collected = omnipath_of(
        tmp_path,
        (A, B, "10110"),
        (B, C, "10110"),
        (C, B, "01000"),
        (D, A, "11110"),
        (f"COMPLEX:{A}_{B}", C, "10110"),
    )
    network = build_signalling(curated.statements, collected)
    signs = arcs_of(network, "sign", "disputed")
    assert signs.pop((E, D))[1]
    assert signs == {(A, B): (-1, False), (B, C): (1, False), (D, A): (-1, True)}
    cited = arcs_of(network, "evidence", "publications", "mechanism", "direct", "confidence")
    assert cited[A, B][:4] == ("HPRD|OmniPath|SIGNOR|SPIKE", "100|7", "binding", True)
    assert cited[A, B][4] > 0.5 > cited[B, C][4]
    assert len(read_network(tmp_path / "o.csv").interactions.query(f"tail == '{C}'")) == 0


@pytest.mark.parametrize("seed", range(5))
def test_each_pair_has_one_arc_with_a_sign_that_some_source_states(seed):
    rng, pairs = random.Random(seed), list(itertools.permutations("ABCDEF", 2))
    sources = [[(*pair, 1, rng.choice([1, -1])) for pair in rng.sample(pairs, 15)] for _ in "xyz"]
    stated = {}
    for tail, head, _, sign in itertools.chain(*sources):
        stated.setdefault((tail, head), []).append(sign)
    network = build_signalling(*map(Network.from_arcs, sources))
    found = arcs_of(network, "sign", "disputed")
    assert found.keys() == stated.keys() and network.arc_count == len(stated)
    for pair, (sign, disputed) in found.items():
        assert sign in stated[pair]
        assert disputed == (len(set(stated[pair])) > 1) or abs(sum(stated[pair])) == 1
    assert build_signalling(*map(Network.from_arcs, sources[::-1])).checksum == network.checksum


def test_other_files_are_refused_by_name(tmp_path):
    (tmp_path / "other.tsv").write_text("a\tb\tc\nA\tB\tC\n")
    signor_of(tmp_path, (A, B, "up-regulates", "binding"))
    with pytest.raises(InputError, match="entitya"):
        read_signor(tmp_path / "other.tsv")
    with pytest.raises(InputError, match=r"other\.tsv is not SIGNOR's list"):
        read_signor(tmp_path / "release.txt", tmp_path / "other.tsv")


def test_has_the_textbook_signs(data):
    pairs = textbook_signs(data, signalling(data))
    assert (pairs["found"] == pairs["sign"]).sum() >= 132
    assert pairs["disputed"].sum() <= 14
    assert ((pairs["found"] == -pairs["sign"]) & ~pairs["disputed"]).sum() <= 2


def test_has_messengers_and_complexes_and_no_receptor_that_acts_on_its_ligand(data):
    network = signalling(data)
    labels = np.array([network.label(node) for node in range(network.protein_count)])
    assert {"mTORC2", "IKK-complex", "CBM", "PIP3", "cAMP", "calcium", "cGAMP"} <= set(labels)
    assert "Ub:E2" not in labels
    arcs = set(zip(labels[network.tails], labels[network.heads], strict=True))
    assert ("HGF", "MET") in arcs and ("MET", "HGF") not in arcs
    assert len(signor(data).kinases.regulators) > 400
