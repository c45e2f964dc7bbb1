"""CX2, the format of Cytoscape and NDEx, with the drawing's coordinates and style."""

from html import escape
from typing import TYPE_CHECKING, Any
from uuid import UUID

import orjson

from pathloom.formats.exports._export import Export
from pathloom.formats.exports._tables import Column, columns_of, records, relations, tables_of

if TYPE_CHECKING:
    import pandas as pd

    from pathloom.drawing.laying_out import Frame, Node
    from pathloom.result import Result

# Cytoscape draws in pixels, and its text is larger than a figure's.
SCALE = 1.5
ARROWS = {
    "activates": "triangle",
    "inhibits": "tee",
    "disputed": "open_diamond",
    "directed": "open_delta",
    "inferred": "open_circle",
    None: "none",
}
LINES = {False: "solid", True: "dashed"}
ANNOTATION = "org.cytoscape.view.presentation.annotations.{}Annotation"


def _write(result: "Result") -> bytes:
    from pathloom.drawing.laying_out import whole_layout
    from pathloom.drawing.titles import title_of
    from pathloom.formats.citation import methods_paragraph

    tables = tables_of(result)
    drawn = whole_layout(result)
    placed = {node.id: node for node in drawn.nodes}
    ids, *node_columns = columns_of(tables["proteins"])
    tails, heads, *edge_columns = columns_of(tables["edges"])
    boxes = [placed[protein] for protein in ids.values]
    looks = {"node": _node_looks(boxes), "edge": _edge_looks(result, tables["edges"])}
    node_columns = [
        Column("name", "string", [box.label for box in boxes]),
        ids._replace(name="represents"),
        *(column.finite() for column in node_columns if column.name != "name"),
        *looks["node"],
    ]
    edge_columns = [
        *(column.finite() for column in edge_columns if column.name != "interaction"),
        Column("interaction", "string", relations(tables["edges"])),
        *looks["edge"],
    ]
    number = {protein: index for index, protein in enumerate(ids.values)}
    about = [
        Column("name", "string", [title_of(result)]),
        # NDEx shows the description as HTML.
        Column("description", "string", [escape(methods_paragraph(result), quote=False)]),
        Column("__Annotations", "list_of_string", [_annotations(drawn.frames)]),
    ]
    declared = {
        "networkAttributes": {column.name: {"d": column.kind} for column in about},
        "nodes": {column.name: {"d": column.kind} for column in node_columns},
        "edges": {column.name: {"d": column.kind} for column in edge_columns},
    }
    edge_rows = zip(tails.values, heads.values, records(edge_columns), strict=True)
    aspects: dict[str, list[Any]] = {
        "attributeDeclarations": [declared],
        "networkAttributes": records(about),
        "nodes": [
            {"id": index, "x": box.x * SCALE, "y": box.y * SCALE, "v": values}
            for index, (box, values) in enumerate(zip(boxes, records(node_columns), strict=True))
        ],
        "edges": [
            {"id": index, "s": number[tail], "t": number[head], "v": values}
            for index, (tail, head, values) in enumerate(edge_rows)
        ],
        "visualProperties": [_style(looks)],
        "visualEditorProperties": [
            {"properties": {"nodeSizeLocked": False, "arrowColorMatchesEdge": True}}
        ],
        # CX2 keeps aspects that it does not know.
        **{f"pathloom_{name}": records(columns_of(tables[name])) for name in result.extras},
    }
    counts = [{"name": name, "elementCount": len(aspect)} for name, aspect in aspects.items()]
    return orjson.dumps(
        [
            {"CXVersion": "2.0", "hasFragments": False},
            {"metaData": counts},
            *({name: aspect} for name, aspect in aspects.items()),
            {"status": [{"error": "", "success": True}]},
        ]
    )


def _node_looks(nodes: "list[Node]") -> list[Column]:
    """Columns named for the visual property that copies them, so that both programs draw alike."""
    labels = ["\n".join([node.label, *node.notes]) for node in nodes]
    shapes = [node.shape.replace("rounded", "round-rectangle") for node in nodes]
    outlines = [node.outline for node in nodes]
    return [
        Column("NODE_LABEL", "string", labels),
        Column("NODE_SHAPE", "string", shapes),
        Column("NODE_WIDTH", "double", [node.width * SCALE for node in nodes]),
        Column("NODE_HEIGHT", "double", [node.height * SCALE for node in nodes]),
        Column("NODE_BACKGROUND_COLOR", "string", [node.colour for node in nodes]),
        Column("NODE_BORDER_COLOR", "string", [colour for colour, _, _ in outlines]),
        Column("NODE_BORDER_WIDTH", "double", [width * SCALE for _, width, _ in outlines]),
        Column("NODE_BORDER_STYLE", "string", [LINES[dashed] for _, _, dashed in outlines]),
    ]


def _edge_looks(result: "Result", edges: "pd.DataFrame") -> list[Column]:
    from pathloom.drawing.looks import edge_styles, flags, marks_of
    from pathloom.drawing.style import EDGE_STYLES

    styles = [EDGE_STYLES[name] for name in edge_styles(result, edges)]
    return [
        Column("EDGE_LINE_COLOR", "string", [style.colour for style in styles]),
        Column("EDGE_WIDTH", "double", [style.width * SCALE for style in styles]),
        Column("EDGE_LINE_STYLE", "string", [LINES[f] for f in flags(edges, "transcriptional")]),
        Column("EDGE_TARGET_ARROW_SHAPE", "string", [ARROWS[mark] for mark in marks_of(edges)]),
    ]


def _style(looks: dict[str, list[Column]]) -> dict[str, Any]:
    from pathloom.drawing.style import FONT_SIZE, INK

    defaults = {
        "network": {"NETWORK_BACKGROUND_COLOR": "#FFFFFF"},
        "node": {"NODE_LABEL_COLOR": INK, "NODE_LABEL_FONT_SIZE": round(FONT_SIZE * SCALE)},
        "edge": {"EDGE_TARGET_ARROW_SHAPE": "none"},
    }
    mappings = {
        f"{element}Mapping": {
            name: {"type": "PASSTHROUGH", "definition": {"attribute": name, "type": kind}}
            for name, kind, _ in columns
        }
        for element, columns in looks.items()
    }
    return {"default": defaults, **mappings}


def _annotations(frames: "list[Frame]") -> list[str]:
    """The modules' frames and names, as Cytoscape keeps them: fields between bars."""
    from pathloom.drawing.style import FONT_SIZE, FRAME_COLOUR, LINE_HEIGHT

    # Java's number for an opaque colour.
    fill = int(FRAME_COLOUR[1:], 16) - 2**24
    found: list[dict[str, Any]] = []
    for frame in frames:
        x, y = frame.x * SCALE, frame.y * SCALE
        for row, line in enumerate(frame.label.replace("|", "/").splitlines()):
            words = {"text": line, "fontFamily": "SansSerif", "fontSize": round(FONT_SIZE * SCALE)}
            place = {"x": x + 6 * SCALE, "y": y + (3 + LINE_HEIGHT * row) * SCALE, "z": 0}
            found.append(
                {"type": ANNOTATION.format("Text"), "canvas": "foreground", **place, **words}
            )
        box = {"x": x, "y": y, "z": 0, "width": frame.width * SCALE, "height": frame.height * SCALE}
        paint = {"shapeType": "RECTANGLE", "fillColor": fill, "edgeColor": fill, "fillOpacity": 100}
        found.append({"type": ANNOTATION.format("Shape"), "canvas": "background", **box, **paint})
    numbered = ({**each, "zoom": 1.0, "uuid": UUID(int=n)} for n, each in enumerate(found, 1))
    return ["|".join(f"{name}={value}" for name, value in each.items()) for each in numbered]


FORMATS = [
    Export("cx2", "Cytoscape network, laid out and styled", ".cx2", "application/json", _write)
]
