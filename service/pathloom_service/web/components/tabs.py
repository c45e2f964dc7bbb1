"""Tabs that are built when they are first shown, and then kept."""

from collections.abc import Awaitable, Callable, Container, Mapping

from nicegui import ui

from pathloom_service.web.calls import reporting
from pathloom_service.web.widgets import box


class Tabs:
    def __init__(
        self, builders: Mapping[str, Callable[[], object]], changing: Container[str] = ()
    ) -> None:
        """Any builder but the first may return something to await. ``?tab=`` opens one.

        The ``changing`` tabs are built anew each time that they are shown.
        """
        self._builders, self._changing, self._built = builders, changing, set[str]()
        first = next(iter(builders))
        with box("line tab-bar") as self.bar, ui.tabs() as self._tabs:
            for name in builders:
                ui.tab(name)
        self._panels = {
            name: box("stack panel").props("role=tabpanel tabindex=0") for name in builders
        }
        self.choose(first)
        self._reveal(first)
        self._tabs.on_value_change(self._change)
        if (asked := ui.context.client.request.query_params.get("tab", "")) in builders:
            self.choose(asked)

    def choose(self, name: str) -> None:
        self._tabs.value = name

    def scroll_to_top(self) -> None:
        ui.run_javascript(f"getHtmlElement({self._panels[str(self._tabs.value)].id}).scrollTop = 0")

    async def renew(self) -> None:
        """Bring the tab that is shown up to date, if it is one that changes."""
        if self._tabs.value in self._changing:
            await self._change()

    async def _change(self) -> None:
        name = str(self._tabs.value)
        with reporting(self._panels[name]):
            if isinstance(built := self._reveal(name), Awaitable):
                with self._panels[name]:
                    await built

    def _reveal(self, chosen: str) -> object:
        for name, panel in self._panels.items():
            panel.set_visibility(name == chosen)
        if chosen in self._built and chosen not in self._changing:
            return None
        self._built.add(chosen)
        with self._panels[chosen].clear():
            return self._builders[chosen]()
