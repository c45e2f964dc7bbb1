"""However a table's columns are arranged, it gives the same answer or a question."""

import random
from functools import partial

import pytest

from pathloom import InputError, read_list, read_measurements, read_names, read_pathways
from pathloom.errors import ChoiceError
from pathloom.formats.expression import read_expression
from pathloom.formats.inspection import inspect
from pathloom.formats.networks import read_interactions
from tests.unit.reading.test_cases import CASES

ROUNDS = 40
GENES = "EGFR GRB2 SOS1 HRAS RAF1 MAP2K1 MAPK1 ELK1 MYC JUN FOS HIT1".split()  # noqa: SIM905
NAME_TITLES = ["gene", "Gene symbol", "SYMBOL", "name", "ID", "Hit", "what we saw"]
OTHER_TITLES = ["num", "Mol. weight [kDa]", "batch", "Coverage [%]", "pct.1", "year", "x7"]
QUALITY_TITLES = ["Score", "Delta score", "Localization prob", "PEP", "Intensity", "Ratio count"]
ROW_NUMBER_TITLES = ["", "id", "No.", "index", "row"]


def numbers(draw, low, high):
    return [round(draw.uniform(low, high), 3) for _ in GENES]


def differential_table(draw):
    changes, p = numbers(draw, -4, 4), [0.001, *draw.choices([0.01, 0.3], k=len(GENES) - 1)]
    changes[-1] = -1.5
    return {
        "column": (NAME_TITLES, GENES),
        "fold_column": (["logFC", "log2FoldChange", "KO_vs_WT_log2FC", "Log2 ratio"], changes),
        "p_column": (["padj", "FDR", "adj.P.Val", "q-value", "KO_vs_WT_pvalue"], p),
    }


def hits(draw):
    columns = differential_table(draw)
    rows = zip(*(cells for _, cells in columns.values()), strict=True)
    return columns, values_in, {gene: change for gene, change, p in rows if p < 0.05}


def first_contrast(path, **options):
    values = read_measurements(path, **options).values
    assert not set(values) & {*QUALITY_TITLES}
    return values[[title for title in values if title not in OTHER_TITLES]].squeeze().to_dict()


def measurements(draw):
    columns = differential_table(draw)
    return columns, first_contrast, dict(zip(GENES, columns["fold_column"][1], strict=True))


def respelled(gene, residue, position, draw):
    long = {"S": "Ser", "T": "Thr", "Y": "Tyr"}[residue]
    return draw(
        [
            *(f"{gene}{mark}{residue}{position}" for mark in ("_", "-p", " ", ".", ":", "_p", "|")),
            f"{gene};{residue}{position};",
            f"{gene} ({long}{position})",
            f"{gene}({residue}{position});",
            f"{gene}_{residue}{position}_M1",
            f"{gene} 1xPhospho [{residue}{position}(99.2)]",
            f"{gene}:NP_000001.1:{residue}{position}{residue.lower()}",
        ]
    )


def phosphosites(draw):
    """Four proteins with three sites each, in one cell or spread over two or three."""
    genes, residues = sorted(GENES[:4] * 3), draw.choices("SSSTY", k=len(GENES))
    positions = draw.sample(range(2, 1500), len(GENES))
    sites = list(zip(genes, residues, positions, strict=True))
    columns, spelling = differential_table(draw), draw.randrange(99)
    columns["column"] = NAME_TITLES[:4], genes
    if (cells := draw.randint(1, 3)) == 1:
        labels = [respelled(*site, lambda all: all[spelling % len(all)]) for site in sites]
        columns["column"] = ["site", "ID", "Phosphosite", "name", "key"], labels
    elif cells == 2:
        form = draw.choice(["{}{}", "p{}{}", "{}{}-p", "1xPhospho [{}{}(100)]", "{}{};"])
        titles = ["Position", "Residue.Both", "MOD_RSD", "where"]
        columns["site_column"] = titles, [form.format(*site[1:]) for site in sites]
    else:
        columns["site_column"] = ["Position", "PTM.SiteLocation", "Site number", "pos"], positions
        columns[None] = ["Amino acid", "AA", "PTM.SiteAA", "residue"], residues
    labels = [f"{gene}_{residue}{position}" for gene, residue, position in sites]
    return columns, first_contrast, dict(zip(labels, columns["fold_column"][1], strict=True))


def pull_down(draw):
    """The probability that a prey is real rises with its change, whatever it is called."""
    changes = sorted(numbers(draw, 0.1, 6))
    columns = {
        "column": (NAME_TITLES, GENES),
        "fold_column": (["logFC", "Log2 ratio"], changes),
        "p_column": (["BFDR", "FDR", "q-value"], [0.9 - at / 10 for at in range(8)] + [0.01] * 4),
        None: (["MaxP", "AvgP", "P", "Prob", "p-value", "p.adj"], sorted(numbers(draw, 0, 1))),
    }
    if draw.random() < 0.3:
        del columns["p_column"]
        columns[None] = (["MaxP", "AvgP", "P", "p-value"], columns[None][1])
        return columns, values_in, dict(zip(GENES, changes, strict=True))
    return columns, values_in, dict(zip(GENES[8:], changes[8:], strict=True))


def log_ratios(draw):
    """Changes under a title that says nothing, which only their signs tell from qualities."""
    changes = [-1.5, *numbers(draw, -4, 4)[1:]]
    columns = {"column": (NAME_TITLES, GENES), "value_column": (["EGF 5min", "drug"], changes)}
    return columns, first_contrast, dict(zip(GENES, changes, strict=True))


def prizes_and_roles(draw):
    prizes = numbers(draw, 0, 3)
    source, target = draw.choice([("receptor", "TF"), ("input", "output"), ("source", "target")])
    columns = {
        "column": (NAME_TITLES, GENES),
        "value_column": (["prize", "Weight", "value", "node weight"], prizes),
        "role_column": (["type", "Role", "class", "part"], [source] * 4 + [target] * 8),
    }
    return (
        columns,
        partial(values_in, role="targets"),
        dict(zip(GENES[4:], prizes[4:], strict=True)),
    )


def values_in(path, **options):
    found = read_list(path, **options)
    return dict(zip(found.names, found.values or [None] * len(found.names), strict=True))


def interactions_in(path, **options):
    table = read_interactions(path, **options).table
    return set(table[["tail", "head", "confidence", "directed", "sign"]].itertuples(index=False))


def signed_network(draw):
    heads, weights = GENES[1:] + GENES[:1], numbers(draw, 0.1, 1)
    signs = [1, -1, *draw.choices([1, -1], k=len(GENES) - 2)]
    first, second = draw.choice([("source", "target"), ("kinase", "substrate"), ("Node1", "Node2")])
    columns = {
        "from_column": ([first], GENES),
        "to_column": ([second], heads),
        "weights": (["weight", "Score", "confidence", "our measure"], weights),
        "sign_column": (["sign", "Effect", "mor", "interaction", "polarity"], signs),
    }
    rows = zip(GENES, heads, weights, [True] * len(GENES), signs, strict=True)
    return columns, interactions_in, set(rows)


def plain_network(draw):
    heads = GENES[1:] + GENES[:1]
    first, second = draw.choice([("Gene A", "Gene B"), ("left", "right"), ("protein", "partner")])
    columns = {"from_column": ([first], GENES), "to_column": ([second], heads)}
    pairs = zip(GENES, heads, strict=True)
    return columns, interactions_in, {(*sorted(pair), 1, False, 0) for pair in pairs}


def rearranged(columns, draw, qualities):
    """The rows of a shuffled table with more columns, and the options that would settle it."""
    titled = {option: draw.choice(titles) for option, (titles, _) in columns.items()}
    table = [[titled[option], *cells] for option, (_, cells) in columns.items()]
    for title in draw.sample(OTHER_TITLES, draw.randrange(3)):
        whole = draw.sample(range(1, 9000), len(GENES))
        table.append([title, *draw.choice([whole, numbers(draw, 0, 1), numbers(draw, -9, 90)])])
    for title in draw.sample(QUALITY_TITLES, draw.randrange(3) * qualities):
        table.append([title, *numbers(draw, 0, draw.choice([1, 300]))])
    titled.pop(None, None)
    draw.shuffle(table)
    if (title := draw.choice([None, *ROW_NUMBER_TITLES])) is not None:
        counted = draw.choice([range(12), range(1, 13), sorted(draw.sample(range(99), 12))])
        table.insert(draw.choice([0, len(table)]) if title else 0, [title, *counted])
    comments = [[f"# note {at}"] for at in range(draw.choice([0, 1, 12]))]
    return comments + list(zip(*table, strict=True)), titled


COMPARISONS = [hits, measurements, phosphosites, pull_down, log_ratios]


@pytest.mark.parametrize("kind", [*COMPARISONS, prizes_and_roles, signed_network, plain_network])
def test_a_rearranged_table_gives_the_same_answer_or_names_an_option(write, kind):
    refusals = 0
    for seed in range(ROUNDS):
        draw = random.Random(seed)
        columns, read, expected = kind(draw)
        rows, options = rearranged(columns, draw, kind in COMPARISONS)
        path = write(rows)
        try:
            assert read(path) == expected, seed
        except ChoiceError as refusal:
            refusals += 1
            assert f"--{refusal.option.replace('_', '-')}" in str(refusal)
            assert read(path, **{refusal.option: "none"} | options) == expected, seed
    assert refusals < ROUNDS * 0.6


def damaged(content, draw):
    content = bytearray(content)
    for _ in range(draw.randint(1, 4)):
        at = draw.randrange(len(content) + 1)
        junk = draw.choice(
            [b"", b"", b"\n", b"\t", b",", b'"', b" ", b"#", b"-", draw.randbytes(1)]
        )
        content[at : at + draw.choice([0, 1, 5, 40, 400])] = junk
    return bytes(content)


@pytest.mark.parametrize(
    "read",
    [
        *(read_list, partial(read_list, role="targets"), read_measurements, read_interactions),
        *(read_expression, read_names, partial(read_pathways, source="lab"), inspect),
    ],
)
def test_damaged_bytes_are_read_or_refused_in_words(write, read):
    draw = random.Random(0)
    for file in draw.choices(sorted(CASES.iterdir()), k=ROUNDS):
        path = write(damaged(file.read_bytes(), draw), file.name)
        try:
            read(path)
        except InputError as refusal:
            assert str(refusal).endswith((".", "?"))
            assert str(path.parent) not in str(refusal)
