"""Files that a browser sends."""

from collections.abc import Iterable
from io import BytesIO

from nicegui import ui
from nicegui.events import GenericEventArguments

from pathloom.errors import LimitError
from pathloom_service.operations.uploads import Uploads
from pathloom_service.settings import settings
from pathloom_service.web.calls import act, handler, keyed

# What a form adds around a file.
ENVELOPE_BYTES = 1024
ZONE = """
<div class="drop" role="button" tabindex="0" @keydown.enter.space.prevent="props.pickFiles">
  <q-spinner v-if="props.isUploading" size="20px" /><q-icon v-else name="upload_file" />
  <span v-if="props.isUploading">Sending: {{ props.uploadProgressLabel }}</span>
  <span v-else>LABEL</span>
</div>
<q-uploader-add-trigger />
"""


def drop_zone(label: str, multiple: bool = False) -> ui.upload:
    """Sends each file as it is chosen. The server enforces the limit; this spares the wait.

    The ``label`` is markup, so it must be the page's own text.
    """
    megabytes = settings().max_upload_mb
    rule = "Give each file once, and none" if multiple else "Give one file, not"
    upload = ui.upload(
        multiple=multiple,
        auto_upload=True,
        max_file_size=(megabytes << 20) - ENVELOPE_BYTES,
        on_rejected=lambda: ui.notify(f"{rule} above {megabytes:,} MB.", type="negative"),
    ).props("flat")
    upload.add_slot("header", ZONE.replace("LABEL", label))
    upload.on("failed", _explain_failure, js_handler="(failure) => emit(failure.xhr.status)")
    # The browser forgets its files, so that it takes the same name again. Were the server to ask
    # for that, it could abort an upload whose answer is still on its way.
    upload.on("finish", js_handler=f"() => runMethod({upload.id}, 'reset', [])")
    upload.props["url"] = keyed(upload.props["url"])
    return upload


async def saved(files: Iterable[ui.upload.FileUpload]) -> Uploads:
    uploads = Uploads()
    for file in files:
        uploads.add(file.name, BytesIO())
        await file.save(uploads.files[-1])
    return uploads


@handler
async def _explain_failure(event: GenericEventArguments) -> None:
    await act(lambda member: member.require("member", "upload files"))
    reason = "is too large" if event.args == LimitError.status else "did not arrive. Try again"
    ui.notify(f"The file {reason}.", type="negative")
