"""CX2, the format of Cytoscape and NDEx, with the drawing's coordinates and style."""

from html import escape
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import orjson

from pathloom.formats.exports._export import Export
from pathloom.formats.exports._tables import Column, columns_of, records, relations, tables_of

if TYPE_CHECKING:
    from pathloom.result import Result

# Cytoscape draws in pixels, and its text is larger than a figure's.
SCALE = 1.5
ARROWS = {"activates": "triangle", "signals-to": "triangle", "inhibits": "tee", "pp": "none"}


def _write(result: "Result") -> bytes:
    from pathloom.drawing.laying_out import placed_nodes
    from pathloom.formats.citation import methods_paragraph

    tables = tables_of(result)
    placed = placed_nodes(result)
    ids, *node_columns = columns_of(tables["proteins"])
    tails, heads, *edge_columns = columns_of(tables["edges"])
    boxes = [placed[protein] for protein in ids.values]
    node_columns = [
        Column("name", "string", [box.label for box in boxes]),
        ids._replace(name="represents"),
        Column("width", "double", [box.width * SCALE for box in boxes]),
        *(column.finite() for column in node_columns if column.name not in ("name", "width")),
    ]
    edge_columns = [column.finite() for column in edge_columns if column.name != "interaction"]
    edge_columns.append(Column("interaction", "string", relations(tables["edges"])))
    number = {protein: index for index, protein in enumerate(ids.values)}
    about = {
        "name": f"Pathloom {result.method} {result.provenance.get('pathway') or ''}".strip(),
        # NDEx shows the description as HTML.
        "description": escape(methods_paragraph(result), quote=False),
    }
    declared = {
        "networkAttributes": {name: {"d": "string"} for name in about},
        "nodes": {column.name: {"d": column.kind} for column in node_columns},
        "edges": {column.name: {"d": column.kind} for column in edge_columns},
    }
    edge_rows = zip(tails.values, heads.values, records(edge_columns), strict=True)
    aspects: dict[str, list[Any]] = {
        "attributeDeclarations": [declared],
        "networkAttributes": [about],
        "nodes": [
            {"id": index, "x": box.x * SCALE, "y": box.y * SCALE, "v": values}
            for index, (box, values) in enumerate(zip(boxes, records(node_columns), strict=True))
        ],
        "edges": [
            {"id": index, "s": number[tail], "t": number[head], "v": values}
            for index, (tail, head, values) in enumerate(edge_rows)
        ],
        "visualProperties": [_style("status" in result.edges, node_columns)],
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


def _style(has_status: bool, node_columns: list[Column]) -> dict[str, Any]:
    from pathloom.drawing.style import EDGE_STYLES, FONT_SIZE, INK, NODE_STYLES

    def by(attribute: str, styles: dict[str, Any], field: str, scale: float = 1) -> dict[str, Any]:
        values = {key: getattr(style, field) for key, style in styles.items()}
        return discrete(attribute, values, scale)

    def discrete(attribute: str, values: dict[str, Any], scale: float = 1) -> dict[str, Any]:
        pairs = [
            {"v": key, "vp": value if isinstance(value, str) else value * scale}
            for key, value in values.items()
        ]
        definition = {"attribute": attribute, "type": "string", "map": pairs}
        return {"type": "DISCRETE", "definition": definition}

    def copied(attribute: str, kind: str) -> dict[str, Any]:
        return {"type": "PASSTHROUGH", "definition": {"attribute": attribute, "type": kind}}

    node, edge = NODE_STYLES["intermediate"], EDGE_STYLES["predicted"]
    by_status = {
        "EDGE_LINE_COLOR": by("status", EDGE_STYLES, "colour"),
        "EDGE_WIDTH": by("status", EDGE_STYLES, "width", SCALE),
    }
    by_type = {"EDGE_TARGET_ARROW_SHAPE": discrete("interaction", ARROWS)}
    return {
        "default": {
            "network": {"NETWORK_BACKGROUND_COLOR": "#FFFFFF"},
            "node": {
                "NODE_SHAPE": node.shape,
                "NODE_BACKGROUND_COLOR": node.colour,
                "NODE_BORDER_COLOR": node.outline,
                "NODE_BORDER_WIDTH": 1.0,
                "NODE_HEIGHT": node.height * SCALE,
                "NODE_LABEL_COLOR": INK,
                "NODE_LABEL_FONT_SIZE": round(FONT_SIZE * SCALE),
            },
            "edge": {
                "EDGE_LINE_COLOR": edge.colour,
                "EDGE_WIDTH": edge.width * SCALE,
                "EDGE_TARGET_ARROW_SHAPE": "none",
            },
        },
        "nodeMapping": {
            "NODE_LABEL": copied("name", "string"),
            "NODE_WIDTH": copied("width", "double"),
            "NODE_HEIGHT": by("role", NODE_STYLES, "height", SCALE),
            "NODE_SHAPE": by("role", NODE_STYLES, "shape"),
            "NODE_BACKGROUND_COLOR": _by_change(node_columns) or by("role", NODE_STYLES, "colour"),
            "NODE_BORDER_COLOR": by("role", NODE_STYLES, "outline"),
        },
        "edgeMapping": (by_status if has_status else {}) | by_type,
    }


def _by_change(columns: list[Column]) -> dict[str, Any] | None:
    """A colour scale on the inferred state, else on the user's values; None without either."""
    from pathloom.drawing.colours import SCALE as COLOURS

    numeric = {each.name: each for each in columns if each.kind in ("long", "double")}
    for column in (numeric[name] for name in ("state", "value") if name in numeric):
        if limit := max((abs(value) for value in column.values if value), default=0):
            steps = [limit * share for share in (-1, -0.5, 0, 0.5, 1)]
            stops = [(None, None), *zip(steps, COLOURS, strict=True), (None, None)]
            ranges = [_range(*low, *high) for low, high in pairwise(stops)]
            definition = {"attribute": column.name, "type": column.kind, "map": ranges}
            return {"type": "CONTINUOUS", "definition": definition}
    return None


def _range(low: Any, low_colour: Any, high: Any, high_colour: Any) -> dict[str, Any]:
    ends = {"min": low, "minVPValue": low_colour, "max": high, "maxVPValue": high_colour}
    stated = {key: value for key, value in ends.items() if value is not None}
    return {**stated, "includeMin": low is not None, "includeMax": False}


FORMATS = [
    Export("cx2", "Cytoscape network, laid out and styled", ".cx2", "application/json", _write)
]
