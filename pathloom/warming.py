"""Compile every kernel, so that no user's job has to."""

from contextlib import suppress

from pathloom.drawing import layout
from pathloom.errors import InputError
from pathloom.methods.registry import all_methods
from pathloom.methods.running import run
from pathloom.model.network import Network
from pathloom.runtime.plugins import modules_in


def warm_up() -> None:
    """Run Pathloom's own methods on a tiny network, and each module's ``warm_up``."""
    pairs = ["AB", "BC", "CD", "AE", "ED", "BE", "FB", "CG"]
    network = Network.from_arcs([(pair[0], pair[1], 0.9) for pair in pairs], directed=False)
    for method in all_methods().values():
        is_ours = method.function.__module__.startswith("pathloom.methods.")
        # A variant runs its base, which may be a lab's own.
        is_ours &= method.base in (None, "pathlinker")
        if is_ours and method.options().needs() <= {"sources", "targets"}:
            # One that needs more than this network has compiles in its module's own warm_up.
            with suppress(InputError):
                run(method.name, network, ["A", "F"], ["D", "G"])
    layout(run("expand", network, proteins=["A", "B", "D"]))
    for module in [*modules_in("pathloom.methods"), *modules_in("pathloom.analysis")]:
        if own := getattr(module, "warm_up", None):
            own()
