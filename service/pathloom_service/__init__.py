"""The lab's service: its store, HTTP API, web page, command line and local stack."""

import os

# Arrow's own allocator keeps what it has freed, which in a server adds up to hundreds of MB.
os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
