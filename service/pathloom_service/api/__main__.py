"""Start the service: ``python -m pathloom_service.api``."""

import logging
import os
import sys
import threading
import time

import structlog
import uvicorn

from pathloom.errors import UnavailableError
from pathloom_service import logs
from pathloom_service.api.app import create_app
from pathloom_service.auth import members
from pathloom_service.jobs import pins
from pathloom_service.settings import settings
from pathloom_service.store import migrations, tenancy

DEFAULT_PORT = 8470
REFUSED = 3

log = structlog.get_logger()


def prepare_store() -> None:
    last_reason = None
    while True:
        try:
            migrations.migrate()
            tenancy.take()
            return members.ensure_first_admin()
        except (migrations.NewerStoreError, tenancy.SecondServiceError) as error:
            log.error(str(error))
            sys.exit(REFUSED)
        except UnavailableError as error:
            if str(error) != last_reason:
                log.info("waiting for the database", reason=(last_reason := str(error)))
            time.sleep(0.25)


def keep_database() -> None:
    while True:
        time.sleep(tenancy.RENEW_SECONDS)
        try:
            tenancy.renew()
        except tenancy.SecondServiceError as error:
            log.error(str(error))
            os._exit(REFUSED)
        except UnavailableError:
            pass
        except Exception:
            log.exception("the hold on the database was not renewed")


def is_news(record: logging.LogRecord) -> bool:
    """Uvicorn tells of every WebSocket, by an address that holds the key to a member's page."""
    message = record.getMessage()
    return '"WebSocket ' not in message and not message.startswith("connection ")


logs.configure()
logging.getLogger("uvicorn.error").addFilter(is_news)
app = create_app()
pins.note_code()
prepare_store()
threading.Thread(target=keep_database, daemon=True).start()
uvicorn.run(
    app,
    host=settings().host,
    port=settings().port or DEFAULT_PORT,
    log_config=None,
    access_log=False,
    timeout_graceful_shutdown=2,
    # Longer than a client keeps a connection, so that none is closed as it is reused.
    timeout_keep_alive=30,
)
