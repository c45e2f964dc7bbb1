"""Causes in words."""

from collections.abc import Callable, Mapping

from pathloom.analysis.causes.ranking import Causes
from pathloom.errors import listed
from pathloom.knowledge.knowledge import Knowledge
from pathloom.model.sites import split_site

Name = Callable[[str], str]


def naming(knowledge: Knowledge, others: Mapping[str, str] | None = None) -> Name:
    """What a sentence calls a protein or a site, or one of the ``others``."""
    symbols = knowledge.symbols

    def name(label: str) -> str:
        protein, site = split_site(label)
        known = symbols.get(label) or (others or {}).get(label)
        return known or (f"{symbols.get(protein) or protein}_{site}" if site else label)

    return name


def switched(signs: Mapping[str, float], name: Name) -> str:
    return listed(f"{name(each)} ({'on' if way > 0 else 'off'})" for each, way in signs.items())


def cause_note(causes: Causes, name: Name) -> str:
    """Which cause stands out and on what evidence, or that none does."""
    likeliest = causes.likeliest
    if likeliest.empty:
        return "No cause stands out."
    best = likeliest.iloc[0]
    if not best["stands_out"]:
        signs = dict(zip(likeliest["protein"][:5], likeliest["score"], strict=False))
        return f"No cause stands out. The likeliest, in doubt, are {switched(signs, name)}."
    note = (
        f"The cause that stands out is {switched(causes.standing_out, name)}, with a confidence of "
        f"{min(best['confidence'], 0.99):.2f}."
    )
    if best["resembles"]:
        genes = ", ".join(best["shared_genes"][:6])
        note += f" The table resembles {best['resembles'][0]}, above all in {genes}."
    return note
