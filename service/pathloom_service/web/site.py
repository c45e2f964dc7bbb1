"""The web page as an application of its own, so that the API passes none of its middleware."""

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles
from nicegui import app, run, ui

from pathloom_service.web import assets, downloads, sign_in
from pathloom_service.web.pages import (  # noqa: F401
    cypher,
    data,
    experiment,
    job,
    jobs,
    lost,
    protein,
    results,
    start,
    submit,
)

# A page that loses its connection for less than this keeps what was typed into it.
RECONNECT_SECONDS = 30


def create_site() -> FastAPI:
    site = FastAPI(openapi_url=None)
    site.include_router(sign_in.router)
    site.include_router(downloads.router)
    site.mount(assets.STATIC, StaticFiles(directory=assets.FOLDER))
    for field in (ui.input, ui.number, ui.textarea, ui.select):
        field.default_props("outlined dense hide-bottom-space")
    # A browser that refilled a field after Back would show what the server does not have.
    for field in (ui.input, ui.textarea):
        field.default_props("autocomplete=off")
    ui.select.default_props("options-dense")
    ui.button.default_props("unelevated no-caps")
    # A screen reader then reads a fold's own words.
    ui.expansion.default_props('toggle-aria-label=""')
    ui.tabs.default_props("dense no-caps align=left active-color=primary")
    # NiceGUI's pool of processes is never used, and only a forking one starts no helper at once.
    run.process_pool_start_method = "fork"
    # Quasar's bar for requests has no name for a screen reader, and uploads have their own.
    app.config.quasar_config["loadingBar"]["skipHijack"] = True
    app.config.vue_config_script += "io = withBrowserKey(io);"
    ui.run_with(
        site,
        root=lost.lost,
        title="Pathloom",
        favicon=(assets.FOLDER / "logo.svg").read_text(),
        language="en-GB",
        tailwind=False,
        binding_refresh_interval=None,
        reconnect_timeout=RECONNECT_SECONDS,
        # Scripts are cached for good, and compressing them would hold up the API's event loop.
        gzip_middleware_factory=None,
        show_welcome_message=False,
    )
    return site
