"""The graph in brief, for someone who is writing a query."""

from pathloom.knowledge.registry import dataset_kinds

# Each label with its main properties.
NODES = {
    "Protein": "id, symbol, name, aliases, organism",
    "Job": "id, kind, method, state, owner, pathway, interactome, note, tags, submitted_at",
    "Experiment": "id, name, cell_type, perturbation, dose",
    "Site": "id, symbol, name, residue, position, window",
    "Compound": "id, type",
    "Pathway": "key, source, id, name",
    "Path": "number, rank, cost",
    "GOTerm": "id, name, aspect",
    "Candidate": "kind, rank, score, votes, robustness, specificity, status",
    "Interactome": "name, organism, checksum",
    "User": "name, role",
    "Note": "text, author, written_at",
}

# Each type with its start, its end and its main properties.
RELATIONSHIPS = {
    "PREDICTED": ("Protein", "Protein", "job, method, rank, score, directed, sign, disputed"),
    "INCLUDES": ("Job", "Protein", "rank, role, value, state, basis, confidence, knock_out"),
    "ACTIVITY": ("Job", "Protein", "contrast, score, adjusted, state"),
    "UPSTREAM": ("Job", "Protein", "contrast, score, rank, confidence, stands_out"),
    "MEASURED_SITE": ("Experiment", "Site", "contrast, value, kind, p, given"),
    "MEASURED": ("Experiment", "Protein", "contrast, value, kind, p, site"),
    "OBSERVED": ("User|Protein", "Protein", "outcome, author, context, note, withdrawn_at"),
    "ACTS_ON": ("Compound", "Protein", "effect, affinity, selective, primary"),
    "HAS_SITE": ("Protein", "Site", "effect"),
    "INTERACTS": ("Protein", "Protein", "interactome, confidence, directed, sign, disputed"),
    "REGULATES": ("Protein", "Protein", "regulons, sign, weight, site, references"),
    "CURATED": ("Protein", "Protein", "source, pathway"),
    "MEMBER_OF": ("Protein", "Pathway", "role"),
    "LOCATED_IN": ("Protein", "GOTerm", "evidence"),
    "ANNOTATED_WITH": ("Protein", "GOTerm", "evidence"),
    "IS_A": ("GOTerm", "GOTerm", ""),
    "PART_OF": ("GOTerm", "GOTerm", ""),
    "SUBMITTED": ("User", "Job", "note, tags, submitted_at"),
    "WROTE": ("User", "Note", ""),
    "ABOUT": ("Note", "Job", ""),
    "ON": ("Job", "Interactome", ""),
    "FOR": ("Job", "Pathway", ""),
    "SOURCE": ("Job", "Protein", ""),
    "TARGET": ("Job", "Protein", ""),
    "FOUND": ("Job", "Path", ""),
    "STEP": ("Path", "Protein", "position"),
    "IN_BATCH": ("Job", "Job", ""),
    "USES": ("Job", "Job", ""),
    "AUGMENTS": ("Job", "Job", ""),
    "SCORED": ("Job", "Pathway", "level, fmax, fmax_all, baseline"),
    "ENRICHED": ("Job|Path", "GOTerm", "p, adjusted"),
    "DOUBTED": ("Job", "Protein", "test, frequency, head"),
    "TESTED": ("Job", "Protein", "rank, knock_out, value, verdict"),
    "PROPOSES": ("Job", "Candidate", ""),
    "INVOLVES": ("Candidate", "Protein", ""),
}


def relationships() -> dict[str, tuple[str, str, str]]:
    """Those above, and any other that a kind of dataset declares."""
    declared = (each for kind in dataset_kinds().values() for each in kind.writes)
    others = {name: (start, end, "") for start, name, end in declared if name not in RELATIONSHIPS}
    return RELATIONSHIPS | others
