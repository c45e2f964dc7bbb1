"""The form for any method. Its controls follow from the inputs that the method declares."""

from functools import partial

from nicegui import ui

from pathloom.analysis.jobs.reconstruction import PATHWAY_ROLES, Reconstruction
from pathloom.errors import InputError
from pathloom.inputs import NAMED_INPUTS, PROTEIN_INPUTS
from pathloom.methods.registry import Method, Options, all_methods
from pathloom.model.questions import RECOMMENDED
from pathloom_service.store.records import Row
from pathloom_service.web.components.form import Form
from pathloom_service.web.components.job_form import COMMON, JobForm
from pathloom_service.web.widgets import box, text
from pathloom_service.web.wording import heading

# By question, the boxes that go by another title than their input's name.
TITLES = {
    "routes": {"sources": "Sources (receptors)", "targets": "Targets (regulators)"},
    "hits": {"proteins": "Hits"},
    "controls": {"sources": "Stimulus", "targets": "Readout"},
}
ABOUT = {
    "Stimulus": "What you stimulate the cells through, such as receptors.",
    "Readout": "The protein or gene that you will measure.",
}
STORED = [name for name in NAMED_INPUTS if name not in (*PROTEIN_INPUTS, "pathway")]
# The fields of a request that have controls of their own. The rest get a form.
OWN_CONTROLS = {*NAMED_INPUTS, *COMMON, "method", "parameters"}


def question_of(request: Row) -> str:
    method = all_methods()[request["method"]]
    has_only_hits = request.get("proteins") and not (
        request.get("sources") or request.get("pathway")
    )
    return "hits" if has_only_hits and _answers(method, "hits") else method.question


def _answers(method: Method, question: str) -> bool:
    """A method for routes also serves a list of hits, if that can take the place of its ends."""
    options = method.default_options
    serves_hits = "proteins" in options.takes() and not options.needs_beside({"proteins"})
    return method.question == question or (question == "hits" and serves_hits)


def _methods_for(question: str) -> list[str]:
    """The recommended ones first, and PRAUG's variants last."""
    found = [each for each in all_methods().values() if _answers(each, question)]
    found.sort(key=lambda each: (each.name not in RECOMMENDED, each.name.startswith("praug")))
    return [each.name for each in found]


class MethodForm(JobForm):
    def _draw_inputs(self) -> None:
        with box("halves"):
            self._choose_interactome()
            self._choose_context()
            self._pathway = ui.select(
                {}, label="A curated pathway (optional)", with_input=True, clearable=True
            )
            self._pathway.on_value_change(lambda event: self._draft.set("pathway", event.value))
            self._pathway.on_value_change(self._check)
        with box("halves"):
            for role, declared in PROTEIN_INPUTS.items():
                title = TITLES.get(self._question, {}).get(role, heading(role))
                self._add_box(
                    role, title, ABOUT.get(title, declared.help.partition(" In a lab")[0])
                )
        for role, other in (("sources", "targets"), ("targets", "sources")):
            self._boxes[role].on_file = partial(self._boxes[other].take_own_part, self._boxes[role])
        for each in self._boxes.values():
            each.draw_sheet()

    def _draw_method(self) -> None:
        names, given, draft = _methods_for(self._question), self._given, self._draft
        with box():
            self._title, self._about = text("", tag="h2"), text("", "faint")
        with box("folds"):
            with ui.expansion("Other methods", icon="swap_horiz") as fold, box("form"):
                fold.props["caption"] = "The published methods and the lab's own, for comparison"
                self._method = ui.select(names, label="Method", value=given.get("method", names[0]))
                draft.keep("method", self._method).on_value_change(self._change_method)
                self._rivals = ui.select(names, label="Also run (optional)", multiple=True)
                draft.keep("rivals", self._rivals.props("use-chips")).on_value_change(self._check)
            self._parameters_place = ui.expansion("Parameters", icon="tune")
            self._show_parameters()
            with ui.expansion("The lab's data to use", icon="inventory_2") as self._stored_place:
                others = Reconstruction.model_fields.keys() - STORED
                lists = [name for name in STORED if name != "model"]
                self._stored = Form(Reconstruction, given, self._check, others, lists, draft)
            self._draw_filters()
            with ui.expansion("More options", icon="more_horiz"):
                self._more = Form(Reconstruction, given, self._check, OWN_CONTROLS, draft=draft)

    def _show_parameters(self) -> None:
        method = all_methods()[self._method.value]
        given = self._given.get("parameters") if method.name == self._given.get("method") else None
        self._title.text = f"Method: {method.name}" + " (recommended)" * (
            method.name in RECOMMENDED
        )
        self._about.text = method.summary.replace("`", "")
        with self._parameters_place.clear():
            self._parameters = Form(method.options, given, self._check, draft=self._draft)
        self._parameters_place.set_visibility(bool(method.options.model_fields))
        self._parameters_place.props["caption"] = ", ".join(
            map(heading, method.options.model_fields)
        )

    async def _change_method(self) -> None:
        self._show_parameters()
        await self._check()

    def _offer(self, stored: dict[str, dict[str, str]]) -> list[str]:
        chosen = self._draft.get("pathway", self._given.get("pathway"))
        pathways = stored["pathway"]
        self._pathway.set_options(pathways, value=chosen if chosen in pathways else None)
        is_gone = bool(chosen) and chosen not in pathways
        return [f"The pathway {chosen}"] * is_gone + self._stored.offer(stored)

    def _options(self) -> list[Options]:
        """Of each chosen method. What a method needs may depend on its parameters."""
        method = all_methods()[self._method.value]
        try:
            own = method.options.parse(self._parameters.values, method.name)
        except InputError:
            own = method.default_options
        return [own, *(all_methods()[name].default_options for name in self._rivals.value)]

    def _adapt(self) -> None:
        first = {"proteins"} if self._question == "hits" else set()
        needs = first.union(*(each.needs_beside(first) for each in self._options()))
        used = needs.union(*(each.takes() for each in self._options()))
        if "min_expression" in self._subgraph.values:
            used.add("expression")
        self._show_filters(Reconstruction)
        has_pathway = self._question == "routes" or "pathway" in used
        self._pathway.set_visibility(has_pathway)
        for role, each in self._boxes.items():
            default = self._pathway.value if has_pathway and role in PATHWAY_ROLES else None
            each.adapt(role in used, role not in needs, default)
        self._stored.show_only(used)
        self._stored_place.set_visibility(not used.isdisjoint(STORED))
        self._stored_place.props["caption"] = ", ".join(heading(n) for n in STORED if n in used)

    def _prompt(self) -> str | None:
        boxes = [each for each in self._boxes.values() if each.element.visible]
        if self._pathway.visible and self._pathway.value:
            return None
        if any(each.value.strip() for each in boxes) or all(each.is_optional for each in boxes):
            return None
        wanted = " and ".join(
            each.title.split()[0].lower() for each in boxes if not each.is_optional
        )
        return f"Give your {wanted}{', or pick a curated pathway' * self._pathway.visible}."

    def _request(self) -> tuple[str, Row]:
        request = {
            "interactome": self._interactome.value,
            "pathway": self._pathway.visible and self._pathway.value,
            "method": self._method.value,
            "parameters": self._parameters.values,
            **self._filters(),
            **self._stored.values,
            **{role: each.names() for role, each in self._boxes.items() if each.element.visible},
        }
        if "background" in request and not (
            request["background"] or self._more.values.get("strict")
        ):
            request["background"] = self._boxes["proteins"].measured
        stated = {name: value for name, value in request.items() if value}
        return "reconstruction", stated | self._more.values

    def _submission(self) -> tuple[str, Row]:
        kind, request = self._request()
        first = request["method"]
        if len(methods := list(dict.fromkeys([first, *self._rivals.value]))) == 1:
            return kind, request
        del request["method"]
        request["pathways"] = [request.pop("pathway")] if "pathway" in request else []
        # The form shows one method's parameters, so the others keep their defaults.
        parameters = {f"{first}.{name}": value for name, value in self._parameters.values.items()}
        return "batch", {**request, "methods": methods, "parameters": parameters}
