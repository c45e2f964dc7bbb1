"""What a column's title says that it holds. Titles are read word by word, never as whole names."""

import re
from functools import lru_cache
from typing import NamedTuple

_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
# Words that head columns of names, by how surely they do. The first set rules a column out.
_NAME_WORDS = {
    -1: "alias(es)?|synonyms?|descriptions?|(bio)?types?|class|family|category|database|db|probes?"
    "|transcripts?|peptides?|sequence|chr|chromosome|pathways?|terms?|sample|species|organism"
    "|tax(on|id)?|cluster|contrast|comparison|condition|notes?|comments?|fasta|genbank|bank|count|number"
    "|positions?|modifications?",
    3: "uniprot(kb)?|accessions?|acc|(gene)?symbols?|y?orf|nodeid|nodes?|vertex",
    2: "genes?|gene(id|name)s?|proteins?|entrez(id|gene)?|ensembl|hgnc|locus|entry|interactor",
    1: "names?|ids?|identifier|feature|hits?|sites?|entity|participant|partner|bait|prey|ligands?"
    "|kinases?|substrates?|receptors?|regulators?|factors?|sources?|targets?|tfs?|tail|head",
}
NAME_TITLES = (
    *("nodeid", "node", "uniprot", "uniprot id", "accession", "entry", "protein id", "orf", "id"),
    *(
        "symbol",
        "gene symbol",
        "gene",
        "genes",
        "protein",
        "proteins",
        "gene name",
        "name",
        "names",
    ),
)
_P = "p( val(ue)?s?)?"
_ADJUSTED = "(adj(ust(ed)?)?|corr(ected)?|fdr|bh)"
_LOG = "log (2|10)?"
# Of those that a table has, the first of each group is used.
P_VALUES = ("adjusted p", "fdr", "q", "bonferroni", "p")
FOLD_CHANGES = ("log fold", "difference", "fold")
TEST_STATISTICS = ("statistic", "score")
EFFECTS = FOLD_CHANGES + TEST_STATISTICS
# Each statistic's meaning, its words, and whether they are too common to count alone.
_STATISTICS = (
    ("summary", r"lfc se|(?<!\d)se|std err(or)?|sd|ci|conf (low|high)|rank|abs(olute)?|df", False),
    # A search's confidence in a protein, and the share of a peptide that is modified.
    ("summary", "exp q value|ratio mod base", False),
    ("adjusted p", f"({_ADJUSTED} )+{_P}|{_P}( {_ADJUSTED})+", False),
    ("fdr", r"b?fdr( q val(ue)?)?|(?<!\d)bh|false discovery rate", False),
    ("q", "[qs] val(ue)?s?", False),
    ("bonferroni", f"(bonferroni|fwer)( {_P})?", False),
    ("p", f"p val(ue)?s?|(m|neg|minus)? {_LOG} {_P}", False),
    (
        "log fold",
        f"{_LOG} (fc|ratio|fold( changes?)?)|l2?fc|(fc|ratio|fold change) {_LOG}",
        False,
    ),
    ("fold", "fold( changes?)?|fc", False),
    # A digit marks a gene's symbol, as in STAT3, PPM1A and CDC42SE1.
    (
        "statistic",
        r"((test|t|wald) )?stat(istic)?(?!\d)|wald|[tz] (scores?|value)|norm z|nes",
        False,
    ),
    ("summary", "base mean|ave expr|log cpm", False),
    # These describe a ratio or a spectrum, and rule out the common words below.
    (
        "summary",
        r"counts?|variability|cv|weight|error|ppm(?!\d)|m/z|retention|calibrat(ed|ion)|occupancy",
        True,
    ),
    ("difference", "diff(erence)?|coef(ficient)?|estimate|beta|effect size|^b$", True),
    ("fold", "ratio", True),
    ("score", "scores?", True),
    ("p", r"(?<!\d)p$|^p(?=[\W_][a-z])", True),
    ("fdr", "fdr[a-z]{1,3}|padj[a-z]{1,3}", True),
    ("p", "pval[a-z]{1,4}", True),
    ("q", r"^q(?=$|[\W_][a-z])", True),
    ("statistic", r"(?<!\d)[tz](?!\d)", True),
    ("summary", "mean|average|^(f|lr)$", True),
)
_FILLER = f"(-|neg(ative)?|minus)? {_LOG}|^[nt]:|(student|welch)'?s|t test|abundance|ratio|avg|mean"


class Statistic(NamedTuple):
    """``contrast`` is the rest of the title, as KO_vs_WT is of ``KO_vs_WT_padj``."""

    meaning: str
    contrast: str
    is_vague: bool


@lru_cache(4096)
def fold(title: str) -> str:
    """A title without case, spaces or punctuation: ``#Gene Names`` is ``genenames``."""
    return re.sub(r"[\W_]+", "", title.casefold())


def words(title: str) -> list[str]:
    """The words of a title, in lower case: ``geneSymbol_A`` has gene, symbol and a."""
    return [word.lower() for word in _WORD.findall(title)]


@lru_cache(16384)
def says(title: str, pattern: str) -> bool:
    """Whether the whole title, or one of its words, is among these alternatives."""
    # A molecular weight is no weight of an interaction or of a hit.
    title = re.sub(r"(?i)(mol(ecular)?|body)[\W_]*weight", "mass", title)
    return any(re.fullmatch(pattern, word) for word in (fold(title), *words(title)))


def naming(title: str) -> int:
    """From 3 down to 0, how surely a title heads names of proteins; -1 if it heads other things."""
    return next((rank for rank, known in _NAME_WORDS.items() if says(title, known)), 0)


def _as_words(pattern: str) -> re.Pattern[str]:
    """Match whole words in any case, with any punctuation or none in place of each space."""
    spaced, hump = pattern.replace(" ", r"[\W_]*"), "(?<=[a-z])(?=[A-Z])"
    return re.compile(rf"(?:(?<![A-Za-z])|{hump})(?i:{spaced})(?:(?![A-Za-z])|{hump})")


_PATTERNS = [(meaning, _as_words(pattern), vague) for meaning, pattern, vague in _STATISTICS]
_FILLER_WORDS = _as_words(_FILLER)


@lru_cache(4096)
def statistic_in(title: str) -> Statistic | None:
    """Which statistic of a comparison a title names, if any.

    >>> statistic_in("KO_vs_WT_padj")[:2], statistic_in("-Log Student's T-test p-value")[:2]
    (('adjusted p', 'KO_vs_WT'), ('p', ''))
    """
    for meaning, pattern, is_vague in _PATTERNS if len(title) < 200 else ():
        if found := pattern.search(title):
            before, after = title[: found.start()], title[found.end() :]
            parts = (_FILLER_WORDS.sub("", part).strip(" _.:|-#[]") for part in (before, after))
            rest = " ".join(filter(fold, parts)).lstrip("): _.").rstrip("( ")
            rest = rest if "(" in rest else rest.replace(" )", "")
            return Statistic(meaning, re.sub(r"^\(?([^()]*)\)?$", r"\1", rest), is_vague)
    return None
