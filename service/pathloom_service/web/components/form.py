"""A form made from a model of parameters."""

import re
from collections.abc import Callable, Container, Mapping
from typing import Any

from nicegui import ui
from nicegui.elements.mixins.value_element import ValueElement

from pathloom.analysis.requests import Request
from pathloom.knowledge.registry import dataset_kinds
from pathloom.model.forms import held_by
from pathloom.model.parameters import Parameters
from pathloom_service.schemas import as_json, describe_fields
from pathloom_service.web.drafts import Draft
from pathloom_service.web.refusals import reworded
from pathloom_service.web.widgets import box, text
from pathloom_service.web.wording import label_of_field

# These have the names of kinds of dataset, and mean something else or have a control of their own.
NOT_STORED = ("interactome", "experiment", "pathways")


class Form:
    """A field for each parameter. What is typed stays text, for the model to check."""

    def __init__(
        self,
        model: type[Parameters],
        given: Mapping[str, Any] | None = None,
        on_change: Callable[[], Any] | None = None,
        without: Container[str] = (),
        lists: Container[str] = (),
        draft: Draft | None = None,
    ) -> None:
        """The parameters in ``lists`` are chosen from what ``offer`` gives them."""
        schema = model.model_json_schema()
        self._fields: dict[str, ValueElement] = {}
        self._places: dict[str, ui.element] = {}
        self._defaults: dict[str, Any] = {}
        self._declared = schema["properties"]
        with box("form"):
            for described in describe_fields(schema):
                if (name := described["name"]) in without:
                    continue
                declared, key = schema["properties"][name], f"{model.__name__}.{name}"
                value = (given or {}).get(name, declared.get("default"))
                value = draft.get(key, value) if draft else value
                with box() as self._places[name]:
                    field = (
                        _list(name, declared, value)
                        if name in lists
                        else _field(declared, described)
                    )
                    text(_hint(described["description"], name in lists), "faint small hint")
                convert = _as_text if isinstance(field, ui.input) else lambda value: value
                self._defaults[name] = convert(declared.get("default"))
                field.value = convert(value)
                if draft:
                    draft.keep(key, field)
                self._fields[name] = field.on_value_change(on_change) if on_change else field

    def __contains__(self, name: object) -> bool:
        return name in self._fields

    @property
    def values(self) -> dict[str, Any]:
        """Only what is shown, and departs from the defaults."""
        return {
            name: as_json(field.value)
            if self._declared[name].get("type") == "object"
            else field.value
            for name, field in self._fields.items()
            if field.value not in (None, "", [], self._defaults[name])
            and self._places[name].visible
        }

    def set(self, name: str, value: Any) -> None:
        field = self._fields[name]
        if isinstance(field, ui.select) and isinstance(field.options, dict):
            field.set_options({value: str(value)} | field.options)
        field.value = [value] if getattr(field, "multiple", False) else value

    def offer(self, choices: Mapping[str, dict[str, str]]) -> list[str]:
        """Give lists their choices, by their names or forms. Returns the values that went."""
        gone: list[str] = []
        for name, field in self._fields.items():
            offered = choices.get(name, choices.get(held_by(self._declared[name])))
            if offered is not None and isinstance(field, ui.select):
                chosen = (
                    (field.value or []) if field.multiple else list(filter(None, [field.value]))
                )
                kept = [each for each in chosen if each in offered]
                gone += (f"{label_of_field(name)} “{each}”" for each in chosen if each not in kept)
                field.set_options(offered, value=kept if field.multiple else next(iter(kept), None))
        return gone

    def show_only(self, names: Container[str]) -> None:
        for name, place in self._places.items():
            place.set_visibility(name in names)


def stored_fields(model: type[Request]) -> list[str]:
    """The fields that name a dataset, by their declared form or by their own name."""
    named = [*model.fields_holding(*dataset_kinds()), *dataset_kinds()]
    return [name for name in model.model_fields if name in named and name not in NOT_STORED]


def _hint(description: str, is_list: bool) -> str:
    if is_list:
        description = re.sub(
            r"The title or number of the|, by title or number|, or none", "", description
        )
        description = re.sub(
            r"Give (its name|their names)(; b|\.)", lambda m: "B" * (m[2] != "."), description
        )
    hint = reworded(description).replace("`", "").strip()
    return hint[:1].upper() + hint[1:]


def _list(name: str, schema: dict[str, Any], value: Any) -> ui.select:
    several = any(each.get("type") == "array" for each in schema.get("anyOf", [schema]))
    chosen = (value or []) if several else filter(None, [value])
    field = ui.select(
        {each: each for each in chosen},
        label=label_of_field(name),
        multiple=several,
        clearable=True,
    )
    return field.props("use-chips" if several else "")


def _field(schema: dict[str, Any], described: dict[str, str]) -> ValueElement:
    label = label_of_field(described["name"])
    kinds = [each for each in schema.get("anyOf", [schema]) if each.get("type") != "null"]
    is_optional = schema.get("default") is None
    if len(kinds) == 1 and "enum" in kinds[0]:
        return ui.select(kinds[0]["enum"], label=label, clearable=is_optional)
    if len(kinds) == 1 and kinds[0].get("type") == "boolean":
        if is_optional:
            return ui.select({True: "yes", False: "no"}, label=label, clearable=True)
        return ui.switch(label).props("dense")
    label += " (required)" if described["default"] == "required" else ""
    return ui.input(label, placeholder=described["default"] or described["values"])


def _as_text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return "" if value is None else str(value).removesuffix(".0" * isinstance(value, float))
