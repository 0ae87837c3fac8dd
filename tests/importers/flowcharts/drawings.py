"""Small draw.io and Visio files, as those programs save them."""

import base64
import struct
import zlib
from urllib.parse import quote
from xml.sax.saxutils import escape, quoteattr

from bpmn_studio.importers.reader import read_source
from tests.importers.files import zipped

TERMINATOR, TEXT, LANE = "shape=mxgraph.flowchart.terminator", "text;html=1", "swimlane;horizontal=0"


def box(key, x, y, style="", text=None, size=(120, 60), parent="1"):
    """Its words are its id, unless they are given."""
    return (
        f'<mxCell id={quoteattr(key)} value={quoteattr(key if text is None else text)} style="{style}" vertex="1" '
        f'parent="{parent}"><mxGeometry x="{x}" y="{y}" width="{size[0]}" height="{size[1]}" as="geometry"/></mxCell>'
    )


def arrow(source, target, text="", style=""):
    """An end is a shape's id, or a point."""
    ends = {"source": source, "target": target}
    glued = " ".join(f"{side}={quoteattr(end)}" for side, end in ends.items() if isinstance(end, str))
    points = "".join(
        f'<mxPoint x="{end[0]}" y="{end[1]}" as="{side}Point"/>' for side, end in ends.items() if isinstance(end, tuple)
    )
    return (
        f'<mxCell id={quoteattr(f"{source}>{target}")} value="{text}" style="{style}" edge="1" parent="1" {glued}>'
        f'<mxGeometry relative="1" as="geometry">{points}</mxGeometry></mxCell>'
    )


def chain(*keys):
    return [arrow(keys[at], keys[at + 1]) for at in range(len(keys) - 1)]


def model(cells):
    return f'<mxGraphModel><root><mxCell id="0"/><mxCell id="1" parent="0"/>{"".join(cells)}</root></mxGraphModel>'


def deflated(data):
    return zlib.compress(data, wbits=-15)


def drawio(*pages, names=("One", "Two", "Three"), is_compressed=False):
    def content(cells):
        return base64.b64encode(deflated(quote(model(cells)).encode())).decode() if is_compressed else model(cells)

    diagrams = (
        f'<diagram id="{n}" name="{n}">{content(cells)}</diagram>' for n, cells in zip(names, pages, strict=False)
    )
    return f"<mxfile>{''.join(diagrams)}</mxfile>".encode()


def png(kind, content):
    chunks = [(b"IHDR", struct.pack(">IIBBBBB", 1, 1, 8, 0, 0, 0, 0)), (kind, content), (b"IEND", b"")]
    packed = (struct.pack(">I", len(c)) + k + c + struct.pack(">I", zlib.crc32(k + c)) for k, c in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(packed)


def svg(content):
    doctype = '<!DOCTYPE svg PUBLIC "-//W3C//DTD SVG 1.1//EN" "svg11.dtd">'
    root = f'<svg xmlns="http://www.w3.org/2000/svg" content={quoteattr(content)}/>'
    return f'<?xml version="1.0"?>\n{doctype}\n{root}'.encode()


def read(*pages, **options):
    return read_source("a.drawio", drawio(*pages, **options), "en")


_NAMESPACES = (
    'xmlns="http://schemas.microsoft.com/office/visio/2012/main" '
    'xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships"'
)
MASTERS = [
    "Process",
    "Decision.12",
    "Start/End",
    "Swimlane",
    "Task",
    "Gateway",
    "Start Event",
    "Manager Belt",
    "Router",
]


def _cells(**values):
    return "".join(f'<Cell N="{name}" V="{value}"/>' for name, value in values.items())


def shape(key, x, y, master=None, text=None, inside="", data=None, **cells):
    """In inches, from the bottom left. Its size is its master's, unless `Width` and `Height` are given."""
    rows = "".join(f'<Row N="{name}">{_cells(Value=value)}</Row>' for name, value in (data or {}).items())
    return (
        f'<Shape ID="{key}" {f"Master={quoteattr(master)}" if master else ""}>{_cells(PinX=x, PinY=y, **cells)}'
        f'<Section N="Property">{rows}</Section><Text>{escape(key if text is None else text)}</Text>{inside}</Shape>'
    )


def outline(*corners):
    rows = (f'<Row T="RelLineTo" IX="{at}">{_cells(X=x, Y=y)}</Row>' for at, (x, y) in enumerate(corners, 1))
    return f'<Section N="Geometry" IX="0">{"".join(rows)}</Section>'


def connector(source, target, text="", heads=(0, 4)):
    """The shape, and what glues it. An end is a shape's id, or a point."""
    key, ends = f"{source}-{target}", {"Begin": source, "End": target}
    points = {
        side + axis: 0 if isinstance(e, str) else e[at] for side, e in ends.items() for at, axis in enumerate("XY")
    }
    glue = (
        f'<Connect FromSheet="{key}" FromCell="{s}X" ToSheet="{e}"/>' for s, e in ends.items() if isinstance(e, str)
    )
    return shape(key, 0, 0, text=text, BeginArrow=heads[0], EndArrow=heads[1], **points), "".join(glue)


def vsdx(shapes, connectors):
    def relationships(targets):
        listed = "".join(f'<Relationship Id="{target}" Target="{target}"/>' for target in targets)
        return f"<Relationships>{listed}</Relationships>"

    masters = "".join(f'<Master ID="{n}" NameU="{n}" Name="x"><Rel r:id="m.xml"/></Master>' for n in MASTERS)
    content = "".join([*shapes, *(line for line, _ in connectors)])
    glue = "".join(glue for _, glue in connectors)
    page = f"<Shapes>{content}</Shapes><Connects>{glue}</Connects>"
    master = f'<Shapes><Shape ID="5">{_cells(Width=1, Height=0.75)}</Shape></Shapes>'
    parts = {
        "document.xml": f"<VisioDocument {_NAMESPACES}/>",
        "masters/masters.xml": f"<Masters {_NAMESPACES}>{masters}</Masters>",
        "masters/_rels/masters.xml.rels": relationships(["m.xml"]),
        "masters/m.xml": f"<MasterContents {_NAMESPACES}>{master}</MasterContents>",
        "pages/pages.xml": f'<Pages {_NAMESPACES}><Page ID="0" Name="P"><Rel r:id="page1.xml"/></Page></Pages>',
        "pages/_rels/pages.xml.rels": relationships(["page1.xml"]),
        "pages/page1.xml": f"<PageContents {_NAMESPACES}>{page}</PageContents>",
    }
    return zipped({f"visio/{path}": xml.encode() for path, xml in parts.items()})


SHAPES = [
    box("Begin", 0, 0, TERMINATOR),
    box("Check", 200, 0),
    box("Correct?", 400, 0, "rhombus"),
    box("Pay", 600, 0),
    box("Return", 400, 160),
    box("Paid", 800, 0, TERMINATOR),
    box("Returned", 600, 160, TERMINATOR),
]
LINES = {
    "in": arrow("Begin", "Check"),
    "on": arrow("Check", "Correct?"),
    "yes": arrow("Correct?", "Pay", "Yes"),
    "no": arrow("Correct?", "Return", "No"),
    "paid": arrow("Pay", "Paid"),
    "returned": arrow("Return", "Returned"),
}
INVOICE = [*SHAPES, *LINES.values()]
FLOW = {
    "Begin > Check",
    "Check > Correct?",
    "Correct? -Yes> Pay",
    "Correct? -No> Return",
    "Pay > Paid",
    "Return > Returned",
}
MERMAID = """flowchart TD
    A([Begin]) --> B[Check]
    B --> C{Correct?}
    C -->|Yes| D[Pay] --> F([Paid])
    C -- No --> E[Return] --> G([Returned])
"""


def invoice_in_visio():
    diamond = outline((0.5, 0), (1, 0.5), (0.5, 1), (0, 0.5), (0.5, 0))
    grouped = f"<Shapes>{shape('Pay', 0.5, 0.5, 'Process')}{shape('Paid', 2.5, 0.5, 'Start/End')}</Shapes>"
    shapes = [
        shape("Clerk", 6, 5, "Swimlane", Width=12, Height=2),
        shape("Post room", 6, 3, "Swimlane", Width=12, Height=2),
        shape("Begin", 1, 5, "Start/End"),
        shape("Check", 3, 5, "Process"),
        shape("Correct?", 5, 5, inside=diamond, Width=1, Height=1),
        shape("group", 8, 5, text="", inside=grouped, Width=3, Height=1),
        shape("Return", 5, 3, "Process"),
        shape("Returned", 7, 3, "Start/End"),
    ]
    connectors = [
        connector("Begin", "Check"),
        connector("Correct?", "Check", heads=(4, 0)),
        connector("Correct?", (6.4, 5), "Yes"),
        connector("Correct?", "Return", "No"),
        connector("Pay", "Paid"),
        connector("Return", "Returned"),
    ]
    return vsdx(shapes, connectors)


def two_processes():
    """The second page details a step of the first."""
    detail = [box("Count", 0, 0), box("Compare", 200, 0), arrow("Count", "Compare")]
    hiring = [box("Hire", 0, 0), box("Train", 200, 0), arrow("Hire", "Train")]
    return drawio(INVOICE, detail, hiring, names=("Invoices", "Check", "Hiring"))
