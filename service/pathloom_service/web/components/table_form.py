"""The form for an experiment: its tables, dropped now or stored before."""

from nicegui import ui

from pathloom.analysis.declaring import find_analysis
from pathloom.analysis.jobs.mechanism import Mechanism
from pathloom.knowledge.content import Content
from pathloom.knowledge.kinds.experiments import Design
from pathloom.methods.registry import all_methods
from pathloom.model.experiment import Experiment
from pathloom_service.operations import experiments, previews
from pathloom_service.store.records import Row
from pathloom_service.web.components.form import Form, stored_fields
from pathloom_service.web.components.genes import as_text, names_in
from pathloom_service.web.components.job_form import COMMON, JobForm
from pathloom_service.web.components.sheet import Sheet
from pathloom_service.web.widgets import box, link, text

ANALYSES = {
    "mechanism": "The regulators that changed, and a drawn mechanism that explains them",
    "upstream": "The regulators that changed, and a ranking of the likely causes",
    "activities": "Only the regulators that changed",
}
OWN_CONTROLS = {*COMMON, "values", "experiment", "contrast", "sources", "contrast_sources"}
STORED = [name for name in stored_fields(Mechanism) if name not in OWN_CONTROLS]
# A table with more contrasts than this takes the same sources for all.
MOST_OWN_SOURCES = 24


class TableForm(JobForm):
    def _draw_inputs(self) -> None:
        self._tables: dict[str, experiments.Tables] = self._draft.get("tables", {})
        # What the files and their description last gave.
        self._assembled: tuple[object, Experiment, Content] | None = None
        self._experiment: Experiment | None = None
        self._titles: list[str] = []
        self._changes = 0
        self._sheets: list[Sheet] = []
        with box("stack").props("data-testid=table"):
            self._draw_sheet("table", "Drop your table here, or choose it")
            text(
                "Excel, CSV or text, with a row for every gene or phosphosite that was measured, "
                "significant or not. Each contrast (a comparison, such as treated against "
                "control) needs a signed statistic or a log fold change.",
                "faint small",
            )
        with box("stack genes").props("data-testid=second") as self._second:
            self._draw_sheet("second", "Add a second table, such as phosphosites beside RNA")
        with box("halves"):
            self._draw_choice()
            self._choose_interactome()
            self._choose_context()
        about = "Write EGFR=1 if you switched it on, or EGFR=-1 if you blocked it."
        self._add_box("sources", "What you perturbed", about).draw_sheet()
        with box("folds") as self._design_place, ui.expansion("About the experiment", icon="notes"):
            others = Design.model_fields.keys() - experiments.STATED
            self._design = Form(Design, None, self._check, others, draft=self._draft)
        self._by_contrast = box("folds")
        self._own_sources: dict[str, ui.input] = {}

    def _draw_sheet(self, name: str, label: str) -> None:
        async def take(found: experiments.Tables | None) -> None:
            self._tables = {**self._tables, name: found or {}}
            self._changes += 1
            self._draft.set("tables", self._tables)
            # A new file, even a refused one, ends the choice of a stored experiment.
            self._chosen.value, self._contrasts.value = None, []
            if (
                found
                and name == "table"
                and self._name.value in ("", self._draft.get("file's name"))
            ):
                self._name.value = next(iter(found))
                self._draft.set("file's name", self._name.value)
            await self._check()

        reading, reader = experiments.Reading, experiments.read_tables
        sheet = Sheet("measurements", reading, reader, take, self._where, self._draft, name)
        sheet.draw_drop_zone(label)
        sheet.draw()
        self._sheets.append(sheet)

    def _draw_choice(self) -> None:
        name, titles = self._given.get("values"), self._given.get("contrast") or []
        titles = self._draft.get("contrasts", [titles] if isinstance(titles, str) else titles)
        name = self._draft.get("stored", name if isinstance(name, str) else None)
        self._chosen = ui.select(
            [name] if name else [],
            label="Or a stored experiment",
            value=name,
            clearable=True,
            with_input=True,
        )
        self._contrasts = ui.select(
            titles, label="Only these contrasts", value=titles, multiple=True
        )
        self._name = ui.input("Name of the experiment")
        fields = {"stored": self._chosen, "contrasts": self._contrasts, "name": self._name}
        for key, field in fields.items():
            self._draft.keep(key, field).on_value_change(self._check)
        self._chosen.on_value_change(lambda: self._contrasts.set_value([]))

    def _ask_by_contrast(self) -> None:
        self._own_sources = {}
        titles = self._titles if 1 < len(self._titles) <= MOST_OWN_SOURCES else ()
        with self._by_contrast.clear():
            fold = ui.expansion("It differs by contrast", icon="call_split")
            with fold, box("form"):
                for title in titles:
                    given = self._given.get("contrast_sources", {}).get(title, [])
                    field = ui.input(f"Perturbed in {title}", value=as_text(given))
                    self._draft.keep(f"sources of {title}", field).on_value_change(self._check)
                    self._own_sources[title] = field

    def _draw_method(self) -> None:
        text("What to find", tag="h2")
        analysis = ui.radio(ANALYSES, value=self._given.get("analysis", "mechanism")).props("dense")
        self._analysis = self._draft.keep("analysis", analysis).on_value_change(self._check)
        given, draft = self._given, self._draft
        with box("folds"):
            with ui.expansion("The lab's data to use", icon="inventory_2"):
                others = Mechanism.model_fields.keys() - STORED
                self._stored = Form(Mechanism, given, self._check, others, STORED, draft)
            self._draw_filters()
            with ui.expansion("Parameters", icon="tune"):
                others = OWN_CONTROLS.union(STORED)
                self._parameters = Form(Mechanism, given, self._check, others, draft=draft)
        with box("line wrap small"):
            text("If you have scored the regulators already, give them to a method:", "faint")
            for method in all_methods().values():
                if method.question == "measurements":
                    link(method.name, f"/submit?method={method.name}")

    def _offer(self, stored: dict[str, dict[str, str]]) -> list[str]:
        chosen, offered = self._chosen.value, stored["experiment"]
        self._chosen.set_options(offered, value=chosen if chosen in offered else None)
        is_gone = bool(chosen) and chosen not in offered
        return [f"The experiment {chosen}"] * is_gone + self._stored.offer(stored)

    @property
    def _has_files(self) -> bool:
        return any(sheet.file for sheet in self._sheets)

    def _adapt(self) -> None:
        request = find_analysis(self._analysis.value).request
        fields, has_files = request.model_fields, self._has_files
        self._boxes["sources"].adapt("sources" in fields, True, None)
        self._by_contrast.set_visibility("sources" in fields and bool(self._own_sources))
        for place in (self._second, self._name, self._design_place):
            place.set_visibility(has_files)
        self._chosen.set_visibility(not has_files and bool(self._chosen.options))
        self._contrasts.set_visibility(bool(self._chosen.value) and len(self._titles) > 1)
        self._show_filters(request)
        self._stored.show_only(fields)
        self._parameters.show_only(fields)

    def _show(self, found: previews.Preview) -> None:
        experiment = self._experiment
        titles = experiment.contrasts["contrast"].unique().tolist() if experiment else []
        if titles != self._titles:
            self._titles = titles
            self._contrasts.set_options(titles, value=self._contrasts.value)
            self._ask_by_contrast()
            self._adapt()
        super()._show(found)

    def _prompt(self) -> str | None:
        if any(sheet.file and not self._tables.get(sheet.name) for sheet in self._sheets):
            return "Correct how the table is read."
        return None if self._has_files or self._chosen.value else "Drop your table to begin."

    def _sizes(self, found: previews.Preview) -> dict[str, int]:
        count = len(self._contrasts.value or self._titles)
        sizes = {"contrast" + "s" * (count > 1): count}
        for table in self._experiment.measurements.values() if self._experiment else ():
            sizes[table.holds] = sizes.get(table.holds, 0) + len(table.values)
        return sizes

    async def _files_read(self) -> None:
        for sheet in self._sheets:
            await sheet.settled()
        await super()._files_read()

    def _table(self) -> Content | None:
        if not any(self._tables.values()):
            name = self._chosen.value
            self._experiment = experiments.stored(name, self._where()[1]) if name else None
            return None
        tables, name, stated = self._tables, self._name.value or "", self._design.values
        key = self._changes, name, stated
        if (kept := self._assembled) is None or kept[0] != key:
            kept = self._assembled = key, *experiments.assembled(tables.values(), name, stated)
        _, self._experiment, content = kept
        return content

    def _request(self) -> tuple[str, Row]:
        request = {
            "interactome": self._interactome.value,
            "values": self._chosen.value,
            "contrast": self._contrasts.value,
            **self._filters(),
        }
        if self._boxes["sources"].element.visible:
            organism = self._where()[1]
            request["sources"] = self._boxes["sources"].names()
            request["contrast_sources"] = {
                title: names
                for title, field in self._own_sources.items()
                if (names := names_in(field.value or "", "sources", organism))
            }
        stated = {name: value for name, value in request.items() if value}
        return self._analysis.value, stated | self._stored.values | self._parameters.values
