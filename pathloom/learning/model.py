"""A model, and its text: JSON that holds only names and numbers."""

import json
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, ValidationError

from pathloom.errors import InputError
from pathloom.knowledge.fingerprints import PATTERN, is_among
from pathloom.learning.boosted_trees import Forest
from pathloom.model.pathway import Pathway

SHIPPED = Path(__file__).with_name("shipped.json")
REMEDY = "Give the text that training returned, or no model for the one that ships with Pathloom."


class _StoredForest(BaseModel):
    features: list[str] = Field(min_length=1)
    trees: list[Any] = Field(max_length=5_000)


class _Stored(BaseModel):
    format: Literal["pathloom-weave-1"]
    trained_on: dict[str, Annotated[str, Field(pattern=PATTERN)]]
    proteins: _StoredForest
    pairs: _StoredForest


@dataclass(frozen=True, eq=False)
class Model:
    proteins: Forest
    pairs: Forest
    # The fingerprint of each pathway that it learned from, by key.
    trained_on: dict[str, str]

    def text(self) -> str:
        forests = {
            name: {"features": forest.features, "trees": forest.trees}
            for name, forest in (("proteins", self.proteins), ("pairs", self.pairs))
        }
        stored = {"format": "pathloom-weave-1", "trained_on": self.trained_on, **forests}
        return json.dumps(stored, separators=(",", ":")) + "\n"


@lru_cache(maxsize=4)
def read_model(text: str | None) -> Model:
    """The model that this text holds; for None, the shipped one."""
    try:
        stored = _Stored.model_validate_json(SHIPPED.read_text() if text is None else text)
        proteins, pairs = (Forest(e.features, e.trees) for e in (stored.proteins, stored.pairs))
        _ = proteins.arrays, pairs.arrays
    except ValidationError as error:
        first = error.errors()[0]
        fault = ": ".join([*map(str, first["loc"][:1]), first["msg"]])
        raise InputError(f"This is not a model for weave ({fault}). {REMEDY}") from None
    except ValueError as error:
        raise InputError(f"This model for weave is damaged ({error}). {REMEDY}") from None
    return Model(proteins, pairs, stored.trained_on)


def trained_on(model: str | None, pathway: Pathway) -> bool:
    """Whether the model (None for the shipped one) learned from this pathway or a copy of it."""
    return is_among(pathway, read_model(model).trained_on)
