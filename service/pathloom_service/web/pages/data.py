"""What the lab has loaded, and a way to load more."""

from difflib import get_close_matches
from functools import partial

from nicegui import background_tasks, ui
from nicegui.events import UploadEventArguments
from pydantic import ByteSize

from pathloom.errors import listed
from pathloom.knowledge.registry import dataset_kinds
from pathloom.organisms import TAXA, organism_named
from pathloom_service.operations import loading, loads, unloading
from pathloom_service.store.records import Row
from pathloom_service.web.calls import act, busy, handler, read, reporting, viewer
from pathloom_service.web.components.files import drop_zone, saved
from pathloom_service.web.components.form import Form
from pathloom_service.web.components.progress import Progress
from pathloom_service.web.frame import page
from pathloom_service.web.refusals import reworded
from pathloom_service.web.widgets import (
    answer_of,
    box,
    confirmed,
    dialog_titled,
    empty,
    facts,
    icon_button,
    link,
    notice,
    quiet_button,
    text,
)
from pathloom_service.web.wording import ago, counted, experiment_address, heading

# In the order in which a lab meets them, each with its name and its icon.
KINDS = {
    "interactome": ("Interactome", "hub"),
    "pathways": ("Pathways", "account_tree"),
    "names": ("Names", "badge"),
    "go": ("Gene Ontology", "category"),
    "expression": ("Expression", "grid_on"),
    "gene-sets": ("Gene sets", "workspaces"),
    "regulons": ("Regulons", "device_hub"),
    "list": ("Protein list", "list"),
    "experiment": ("Experiment", "table_chart"),
}
MAIN_OPTIONS = {"name", "source", "organism", "replace"}
SHOWN_LOADS = 5


@page("/data", "Data")
async def data() -> None:
    text("The lab's data", tag="h1")
    with box("split"):
        datasets = DatasetList()
        with box("card stack"):
            text("Load data", tag="h2")
            if viewer().has("member"):
                Loading(datasets)
            else:
                notice("A reader cannot load data. Ask an admin for the role member.")
            history = LoadHistory(datasets)
    await datasets.refresh()
    await history.refresh()


def _look(kind: str) -> tuple[str, str]:
    return KINDS.get(kind, (heading(kind), "dataset"))


class DatasetList:
    def __init__(self) -> None:
        self._place = box("stack")

    async def refresh(self) -> None:
        loaded = await read(loading.loaded)
        places = {kind: place for place, kind in enumerate(KINDS)}
        loaded.sort(key=lambda each: places.get(each["kind"], len(places)))
        with self._place.clear():
            if not loaded:
                with box("card"):
                    advice = "Load a table of names first, if you have one, then an interactome."
                    empty("inventory_2", "Nothing is loaded yet", advice)
            for organism in sorted({each["organism"] for each in loaded}):
                with box("card flush"):
                    text(organism.capitalize(), "toolbar", "h2")
                    for dataset in loaded:
                        if dataset["organism"] == organism:
                            self._entry(dataset)

    def _entry(self, dataset: Row) -> None:
        kind, icon = _look(dataset["kind"])
        with ui.expansion().classes("dataset") as entry:
            with entry.add_slot("header"), box("summary"):
                ui.icon(icon)
                with box():
                    text(dataset["name"], "strong clip")
                    text(kind, "faint small")
                with box():
                    text(dataset["size"], "clip")
                    text(dataset["origin"] or "", "faint small clip")
                with box("faint small"):
                    text(ago(dataset["loaded_at"].partition("[")[0]))
                    loaders = dict.fromkeys(each["owner"] for each in dataset["contributions"])
                    text(", ".join(loaders), "clip")
            used = counted(dataset["jobs"], "job") if dataset["jobs"] else None
            facts({"Checksum": dataset["checksum"][:12], "Used by": used})
            if dataset["kind"] == "experiment":
                address = experiment_address(dataset["name"], dataset["organism"])
                link("Its tables and jobs, and what it resembles", address)
            for each in dataset["contributions"]:
                _contribution(each)
            if any(viewer().may_change(each["owner"]) for each in dataset["contributions"]):
                quiet_button("Delete", "delete_outline").on_click(partial(self._delete, dataset))

    @handler
    async def _delete(self, dataset: Row) -> None:
        which = dataset["kind"], dataset["name"]
        asked = unloading.Removal(organism=dataset["organism"], id=dataset["id"], keep_jobs=True)
        shown, chosen = None, []
        # If a job begins while the question is open, the member is asked again.
        while shown != (preview := await act(unloading.preview, *which, asked)):
            shown = preview
            if not isinstance(answer := await _whose_work_goes(dataset["name"], preview), list):
                return
            chosen = answer
        await act(unloading.delete, *which, asked.model_copy(update={"work_of": chosen}))
        await self.refresh()


def _contribution(load: Row) -> None:
    report = load["report"]
    facts(
        {
            "Pathways": list(load["parts"]),
            "Loaded by": load["owner"] if load["parts"] else None,
            "Origin": load["origin"],
            "Credit": load["credit"],
            "On loading": reworded(" ".join(report["decisions"])),
            "Counts": "\n".join(f"{n:,} {what}" for what, n in report["counts"].items()),
        }
    )


async def _whose_work_goes(name: str, preview: unloading.Preview) -> object:
    """Ask whether to delete a dataset. If so, the answer lists the members who were ticked."""
    readers, me, unit = preview["pinned_by"], viewer().name, preview["unit"]
    used = f"{counted(readers, 'job')} read it." if readers else "No job depends on it."
    offered = {who: n for who, n in preview["work"].items() if viewer().may_change(who)}
    if unit == "pathway":
        offered = {who: n for who, n in offered.items() if who != me and preview["kept"]}
    with dialog_titled(f"Delete {name}?") as dialog:
        text(f"{used} {preview['summary']}", "faint")
        ticks = {
            who: ui.checkbox(f"Also delete {counted(n, unit)} of {'mine' if who == me else who}")
            for who, n in offered.items()
        }
        with box("line end"):
            quiet_button("Keep it").on_click(dialog.close)
            ui.button("Delete", color="negative").on_click(
                lambda: dialog.submit([who for who, tick in ticks.items() if tick.value])
            )
    return await answer_of(dialog)


class Loading:
    def __init__(self, datasets: DatasetList) -> None:
        self._datasets = datasets
        self._files: dict[str, ui.upload.FileUpload] = {}
        kinds = {
            kind: _look(kind)[0] for kind in (*KINDS, *dataset_kinds()) if kind in dataset_kinds()
        }
        self._kind = ui.select(kinds, label="What it is", value="interactome")
        self._kind.on_value_change(lambda: self._ask_for_options())
        upload = drop_zone("Drop files here, or choose them", multiple=True).on_upload(self._add)
        upload.on("start", lambda: self._set_sending(True), [])
        upload.on("finish", lambda: self._set_sending(False), [])
        self._listed = box("stack tight").props("data-testid=files")
        self._options = box("stack")
        self._button = ui.button("Load", icon="upload", on_click=self._load).classes("large")
        self._outcome = box("stack tight").props("data-testid=outcome")
        self._ask_for_options()
        self._set_sending(False)

    def _ask_for_options(self, kept: Row | None = None) -> None:
        loader = dataset_kinds()[self._kind.value]
        others = loader.options.model_fields.keys() - MAIN_OPTIONS
        self._kind.props["hint"] = loader.description
        with self._options.clear():
            self._forms = [Form(loader.options, kept, without=others)]
            with box("folds"), ui.expansion("More options", icon="more_horiz"):
                self._forms.append(Form(loader.options, without=MAIN_OPTIONS))

    def _add(self, event: UploadEventArguments) -> None:
        """A file takes the place of an earlier one of its name."""
        self._files[event.file.name] = event.file
        self._list_files()

    def _set_sending(self, is_sending: bool) -> None:
        # A load that began between two files would store only some of them.
        self._is_sending = is_sending
        self._update_button()

    def _update_button(self) -> None:
        self._button.enabled = bool(self._files) and not self._is_sending

    def _remove(self, name: str) -> None:
        self._files.pop(name, None)
        self._list_files()

    def _list_files(self) -> None:
        with self._listed.clear():
            for name, file in self._files.items():
                with box("line"):
                    text(name, "clip grow")
                    text(ByteSize(file.size()).human_readable(True, " "), "faint small")
                    icon_button("close", f"Remove {name}").on_click(partial(self._remove, name))
        self._update_button()

    async def _is_organism_meant(self) -> bool:
        """Data under a misspelt organism would load, and then be missing from every job."""
        typed = organism_named(self._forms[0].values.get("organism", "human"))
        known = {*TAXA, *(each["organism"] for each in await read(loading.loaded))}
        if typed in known:
            return True
        guess = "".join(f" Did you mean {each}?" for each in get_close_matches(typed, known, 1))
        consequence = (
            f"The lab has nothing for it, and other organisms' data will not apply.{guess}"
        )
        question = f"Is “{typed}” a new organism?"
        return await confirmed(question, consequence, "Yes, load it", "Go back", "primary")

    @handler
    async def _load(self) -> None:
        kind = self._kind.value
        if not await self._is_organism_meant():
            return
        with self._outcome.clear():
            progress = Progress("Starting")
        with busy(self._button), reporting(self._outcome):
            given = {name: value for form in self._forms for name, value in form.values.items()}
            options = dataset_kinds()[kind].options.parse(given, kind)
            load = await act(loads.accept, kind, await saved(self._files.values()), options)
            if not await _followed(load, progress):
                return
            loaded = load.outcome()
            with self._outcome.clear():
                notice(f"{loaded['name']} is ready: {loaded['size']}.", "good")
                for decision in loaded["decisions"]:
                    text(reworded(decision), "faint small")
            # The next file must not take this one's name, or replace it.
            self._ask_for_options({"organism": options.organism})
            self._files.clear()
            self._list_files()
            await self._datasets.refresh()
        self._update_button()


class LoadHistory:
    """The lab's latest loads, wherever they were started, with progress or with their outcome."""

    def __init__(self, datasets: DatasetList) -> None:
        self._datasets = datasets
        self._place = box("stack tight").props("data-testid=loads")

    async def refresh(self) -> None:
        latest = (await read(loads.latest))[:SHOWN_LOADS]
        with self._place.clear():
            if latest:
                text("Latest loads", tag="h2")
            for load in latest:
                self._entry(load)

    def _entry(self, load: loads.Load) -> None:
        with box():
            text(listed(load.files, 3), "strong clip")
            text(f"{_look(load.kind)[0]}, by {load.owner}, {ago(load.accepted_at)}", "faint small")
            if load.result:
                text(f"{load.result['name']} is ready: {load.result['size']}.", "small")
            elif load.error:
                notice(load.error["message"], "bad")
            else:
                background_tasks.create(self._follow(load, Progress(load.stage or "")))

    async def _follow(self, load: loads.Load, progress: Progress) -> None:
        if await _followed(load, progress):
            with self._place.client, reporting():
                await self._datasets.refresh()
                await self.refresh()


async def _followed(load: loads.Load, progress: Progress) -> bool:
    """Show a load's progress to its end. False if the page went first; the load goes on."""
    async for stage, fraction in load.follow():
        if progress.element.is_deleted:
            break
        progress.show(stage, fraction)
    return not progress.element.is_deleted
