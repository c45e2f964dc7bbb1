"""The four questions from which the page starts."""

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
        "A differential table",
        QUESTIONS["measurements"],
        "Every gene or phosphosite that you measured, as from DESeq2, edgeR or limma.",
        "The regulators that changed, and a mechanism that explains them.",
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
    "results": Start(
        "A result",
        "What should we test, and what did we find last time?",
        "Nothing: pick one of the lab's results.",
        "Candidates for the bench, and what the lab has observed.",
        "biotech",
        "/results",
    ),
}
