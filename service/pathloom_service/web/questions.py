"""The five questions from which the page starts."""

from dataclasses import dataclass

from pathloom.model.questions import QUESTIONS


@dataclass(frozen=True)
class Start:
    has: str
    asks: str
    bring: str
    get: str
    icon: str
    address: str


STARTS = {
    "routes": Start(
        "Receptors and transcription factors",
        QUESTIONS["routes"],
        "Two short lists, typed or in a spreadsheet.",
        "The cascade between them, with the evidence for each step.",
        "account_tree",
        "/submit?question=routes",
    ),
    "measurements": Start(
        "An experiment",
        QUESTIONS["measurements"],
        "Every gene or phosphosite that you measured, as from DESeq2 or MaxQuant.",
        "The regulators that changed, the likely cause, and a mechanism between them.",
        "table_chart",
        "/submit?question=measurements",
    ),
    "hits": Start(
        "A list of hits",
        QUESTIONS["hits"],
        "The hits of a screen or a pull-down, with scores if you have them.",
        "Your hits in modules, with the proteins that join them.",
        "bubble_chart",
        "/submit?question=hits",
    ),
    "controls": Start(
        "A readout",
        QUESTIONS["controls"],
        "The protein or gene that you will measure.",
        "The proteins that control it, each with its direction and its inhibitors.",
        "science",
        "/submit?question=controls",
    ),
    "results": Start(
        "Months of work",
        "What did we find last time, and were we right?",
        "Nothing: pick one of the lab's results or experiments.",
        "What to test next, what the bench said, and how often each method was right.",
        "biotech",
        "/results",
    ),
}
