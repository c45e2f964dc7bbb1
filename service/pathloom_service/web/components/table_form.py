"""The form for a differential table."""

from nicegui import ui

from pathloom.analysis.declaring import find_analysis
from pathloom.analysis.jobs.mechanism import Mechanism
from pathloom.methods.registry import all_methods
from pathloom_service.operations import Row, contrasts, previews
from pathloom_service.operations.uploads import Uploads
from pathloom_service.web.components.form import Form
from pathloom_service.web.components.genes import as_text, names_in
from pathloom_service.web.components.job_form import JobForm
from pathloom_service.web.components.sheet import Sheet
from pathloom_service.web.widgets import box, link, notice, text

ANALYSES = {
    "mechanism": "The regulators that changed, and a drawn mechanism that explains them",
    "upstream": "The regulators that changed, and a ranking of the receptors behind them",
    "activities": "Only the regulators that changed",
}
STORED = ("regulons", "signed_network")
OWN_CONTROLS = {"values", "experiment", "interactome", "sources", "contrast_sources", "check"}
# A table with more contrasts than this takes the same sources for all.
MOST_OWN_SOURCES = 24


class TableForm(JobForm):
    def _draw_inputs(self) -> None:
        self._values: Row = self._draft.get("values", self._given.get("values", {}))
        self._sheet = Sheet(
            "measurements", contrasts.TableReading, self._read, self._take, self._where, self._draft
        )
        with box("stack").props("data-testid=table"):
            self._sheet.draw_drop_zone("Drop your table here, or choose it")
            text(
                "Excel, CSV or text, with a row for every gene or phosphosite that was measured, "
                "significant or not. Each contrast (a comparison, such as treated against "
                "control) needs a signed statistic or a log fold change.",
                "faint small",
            )
            earlier = self._given.get("experiment") or "the earlier job"
            self._earlier = notice(f"It uses the table of {earlier}, until you drop another.")
            self._sheet.draw()
        with box("halves"):
            self._choose_interactome()
            name = ui.input("Name of the experiment", value=self._given.get("experiment") or "")
            self._experiment = self._draft.keep("experiment", name).on_value_change(self._check)
        about = "Write EGFR=1 if you switched it on, or EGFR=-1 if you blocked it."
        sources = self._add_box("sources", "What you perturbed", about)
        sources.draw_sheet()
        self._by_contrast = box("folds")
        self._ask_by_contrast()

    def _ask_by_contrast(self) -> None:
        self._own_sources: dict[str, ui.input] = {}
        titles = self._values if 1 < len(self._values) <= MOST_OWN_SOURCES else ()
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
            with ui.expansion("Parameters", icon="tune"):
                others = OWN_CONTROLS.union(STORED)
                self._parameters = Form(Mechanism, given, self._check, others, draft=draft)
        with box("line wrap small"):
            text("If you have scored the regulators already, give them to a method:", "faint")
            for method in all_methods().values():
                if method.question == "measurements":
                    link(method.name, f"/submit?method={method.name}")

    def _read(self, uploads: Uploads, options: Row) -> Row:
        return contrasts.read_table(uploads, contrasts.TableReading.parse(options, "The table"))

    async def _take(self, found: Row | None) -> None:
        self._values = found["values"] if found else {}
        self._draft.set("values", self._values)
        if found and self._experiment.value in (
            "",
            self._draft.get("file's name", self._given.get("experiment")),
        ):
            self._experiment.value = found["experiment"]
            self._draft.set("file's name", found["experiment"])
        self._ask_by_contrast()
        await self._check()

    def _offer(self, stored: dict[str, dict[str, str]]) -> list[str]:
        return self._stored.offer(stored)

    def _adapt(self) -> None:
        fields = getattr(find_analysis(self._analysis.value).request, "model_fields", {})
        self._earlier.set_visibility(bool(self._values) and not self._sheet.file)
        self._boxes["sources"].adapt("sources" in fields, True, None)
        self._by_contrast.set_visibility("sources" in fields and bool(self._own_sources))
        self._stored.show_only(fields)
        self._parameters.show_only(fields)

    def _prompt(self) -> str | None:
        if self._values:
            return None
        return "Correct how the table is read." if self._sheet.file else "Drop your table to begin."

    def _sizes(self, found: previews.Preview) -> dict[str, int]:
        count = len(self._values)
        return {
            "contrast" + "s" * (count > 1): count,
            "genes or sites": len(set().union(*self._values.values())),
        }

    async def _files_read(self) -> None:
        await self._sheet.settled()
        await super()._files_read()

    def _request(self) -> tuple[str, Row]:
        request = {
            "interactome": self._interactome.value,
            "values": self._values,
            "experiment": self._experiment.value or None,
            "check": self._sheet.options.get("check", self._given.get("check", True)),
            **self._stored.values,
            **self._parameters.values,
        }
        if self._boxes["sources"].element.visible:
            organism = self._where()[1]
            request["sources"] = self._boxes["sources"].names()
            request["contrast_sources"] = {
                title: names
                for title, field in self._own_sources.items()
                if (names := names_in(field.value or "", "sources", organism))
            }
        return self._analysis.value, request
