"""Find the cell type that a job names: in an atlas, or among the samples of a lab's matrix."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from pathloom.errors import InputError, NotFoundError
from pathloom.knowledge.registry import opened
from pathloom.knowledge.sources import Dataset, Given, Source
from pathloom.model.context import Context, context_in, sample_named
from pathloom.model.samples import choose_samples

if TYPE_CHECKING:
    from pathloom.knowledge.knowledge import Knowledge


def find_context(knowledge: "Knowledge", name: str, matrix: str | None) -> Context:
    """With a ``matrix``, the name gives samples of it. Without, MATRIX:SAMPLES does so too."""
    source, organism = knowledge.source, knowledge.organism
    atlases = source.all("atlas", organism)
    if matrix:
        own = source.find("expression", matrix, organism)
        # The matrix may be there for the method, while the context is the atlas's.
        if sample_named(opened(own), name) or not any(_has(each, name) for each in atlases):
            return _of_samples(knowledge, own, "" if name == matrix else name, name)
    for atlas in atlases:
        if isinstance(atlas, Given):
            return _remembered(knowledge, atlas, name, partial(opened, atlas))
        if sample := sample_named(opened(atlas), name):
            return _remembered(knowledge, atlas, sample, partial(context_in, opened(atlas), sample))
    title, _, samples = name.partition(":")
    if named := source.get("expression", title.strip(), organism):
        return _of_samples(knowledge, named, samples, name)
    if not (known := contexts_of(source, organism)):
        raise NotFoundError(
            f"There is no context {name!r}. `pathloom load dataset human` brings tissues and cell "
            "lines, and `pathloom load expression` loads a matrix of your own."
        )
    raise NotFoundError.among("tissue, cell line or matrix", name, known)


def contexts_of(source: Source, organism: str) -> list[str]:
    """The names of the atlases' tissues and cell lines, and then of the lab's matrices."""
    samples = [name for atlas in source.scan("atlas", organism) for name in opened(atlas).columns]
    return samples + [each.name for each in source.scan("expression", organism)]


def _has(atlas: Dataset, name: str) -> bool:
    return isinstance(atlas, Given) or bool(sample_named(opened(atlas), name))


def _of_samples(knowledge: "Knowledge", matrix: Dataset, samples: str, name: str) -> Context:
    def chosen() -> Context:
        values = knowledge.get("expression", matrix.name)
        listing = [one] if (one := sample_named(values, samples)) else samples.split(",")
        patterns = [each.strip() for each in listing if each.strip()]
        return Context.of_samples(name, choose_samples(values, patterns))

    return _remembered(knowledge, matrix, name, chosen)


def _remembered(
    knowledge: "Knowledge", dataset: Dataset, name: str, find: Callable[[], Context]
) -> Context:
    def in_these_ids() -> Context:
        context = find()
        levels = context.levels.groupby(knowledge.respell(context.levels.index.tolist())).max()
        if knowledge.proteins.isdisjoint(levels.index):
            raise InputError(
                f"No gene of {name} is in the network. Check that both are of one organism, and "
                "load its names before the expression."
            )
        return Context(context.name, levels)

    knowledge.read[dataset] = None
    return knowledge.remember("context", (dataset, name), in_these_ids)
