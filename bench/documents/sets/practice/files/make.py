"""Makes the office files here with openpyxl and LibreOffice, so that they are as those programs save them."""

import subprocess
import tempfile
from datetime import date
from pathlib import Path

from openpyxl import Workbook
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.styles import Font

HERE = Path(__file__).parent
STOCK = [
    ("Lamps", "Lighting", 35, 12, date(2024, 1, 15), 0.05),
    ("Desks", "Furniture", 1250, 4, date(2023, 11, 2), 0.1),
    ("Office chairs", "Furniture", 180, 20, date(2024, 3, 8), 0),
    ("Bulbs", "Lighting", 3, 300, date(2024, 2, 20), 0.2),
    ("Rugs", "Decor", 95, 7, date(2023, 9, 30), 0.15),
]
NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in {
        "office": "office",
        "text": "text",
        "draw": "drawing",
        "style": "style",
        "presentation": "presentation",
        "svg": "svg-compatible",
        "fo": "xsl-fo-compatible",
    }.items()
)
STYLES = """<office:styles><style:style style:name="Title" style:family="paragraph"/>
<style:style style:name="Strong" style:family="text"><style:text-properties fo:font-weight="bold"/></style:style>
<style:style style:name="Default-title" style:family="presentation"/></office:styles>"""
LETTER = """<text:p text:style-name="Title">Garden Club News</text:p>
<text:h text:outline-level="1">Welcome</text:h>
<text:p>Our next meeting is on <text:span text:style-name="Strong">14</text:span> March in the library.</text:p>
<text:h text:outline-level="1">Plant Sale</text:h>
<text:p>Seedlings cost two pounds each. Ask Mrs Okafor for a tray.</text:p>
<text:p>Parking is limited, so please walk if you can.</text:p>
<text:h text:outline-level="1">Contact</text:h>
<text:p>Write to Mrs Okafor at the library.</text:p>"""
SLIDES = [
    ("Bakery Plan", ["Spring 2024"]),
    ("Products", ["Sourdough", "Rye loaves"]),
    ("Budget", ["Ovens cost 9000", "Rent is due in Spring"]),
    ("Next Steps", ["Sign the lease"]),
]
PARCELS = [
    ("Packed", 5102, "Hollis Cycles", 12.5, date(2026, 3, 2), 48, 0.05, True),
    ("Waiting", 5103, "Marsh & Sons", 3, date(2026, 3, 9), 19.5, 0, False),
    ("Sent", 5104, "Okoro Design", 7.25, date(2026, 2, 24), 32, 0.1, True),
    ("Waiting", 5105, "Blue Door Cafe", 21, date(2026, 3, 16), 80, 0.15, False),
    ("Returned", 5106, "Tanaka Prints", 1.5, date(2026, 2, 17), 12, 0, False),
]
HANDBOOK = """<text:h text:outline-level="1">Cottage Handbook</text:h>
<text:p>We really hope you enjoy your stay.</text:p>
<text:h text:outline-level="2">Arrival</text:h>
<text:p>The key is in the green box by the porch.</text:p>
<text:p>Check-in starts at 3 pm.</text:p>
<text:h text:outline-level="2">Pets</text:h>
<text:p>Dogs are welcome downstairs.</text:p>
<text:list><text:list-item><text:p>Towels are in the shed</text:p></text:list-item>
<text:list-item><text:p>Keep gates shut</text:p></text:list-item></text:list>
<text:h text:outline-level="2">Wood Stove</text:h>
<text:p>Logs are free, as always, and kindling is in the basket.</text:p>
<text:h text:outline-level="2">Leaving</text:h>
<text:p>Please strip the beds and leave by 10 am.</text:p>"""
TALK = [
    ("Cycle to Work", ["Staff briefing"]),
    ("Benefits", ["Much lower travel costs", "Better health", "Free parking for 12 bikes"]),
    ("Routes", ["Canal path", "High Street lane"]),
    ("Costs", ["Lockers for 12 people", "Showers by June"]),
    ("Timeline", ["Survey in April"]),
    ("Questions", ["Ask Priya"]),
]


def parcels() -> None:
    book = Workbook()
    sheet = book.active
    sheet.append(["Status", "Order no", "Customer", "Weight (kg)", "Due", "Price", "Discount", "Insured"])
    for row, record in enumerate(PARCELS, 2):
        sheet.append(record)
        for column, code in {"E": "dd/mm/yyyy", "F": '"£"#,##0.00', "G": "0%"}.items():
            sheet[f"{column}{row}"].number_format = code
    sheet.append(["Total", None, None, "=SUM(D2:D6)", None, "=SUM(F2:F6)"])
    book.save(HERE / "parcels.xlsx")


def workbook() -> None:
    book = Workbook()
    sheet = book.active
    sheet.title = "Stock"
    sheet.append(["Shop stock"])
    sheet.merge_cells("A1:G1")
    sheet.append([])
    sheet.append(["Item", "Category", "Price", "Quantity", "Ordered", "Discount", "Value"])
    for cell in sheet[3]:
        cell.font = Font(bold=True)
    for row, record in enumerate(STOCK, 4):
        sheet.append([*record, f"=C{row}*D{row}"])
        for column, code in {"C": '"$"#,##0', "E": "yyyy-mm-dd", "F": "0%", "G": "#,##0"}.items():
            sheet[f"{column}{row}"].number_format = code
    sheet.append(["Total", None, None, "=SUM(D4:D8)", None, None, "=SUM(G4:G8)"])
    sheet["A8"].comment = Comment("Wool only", "Ann")
    chart = BarChart()
    chart.add_data(Reference(sheet, min_col=4, min_row=4, max_row=8))
    sheet.add_chart(chart, "J3")
    summary = book.create_sheet("Summary")
    summary.append(["Worth", "=Stock!G9"])
    summary.append(["Rug price", "=Stock!C8"])
    summary.append(["Desk price", '=VLOOKUP("Desks",Stock!A4:C8,3,0)'])
    book.save(HERE / "stock.xlsx")


def frame(kind: str, top: int, content: str) -> str:
    box = f'svg:x="2cm" svg:y="{top}cm" svg:width="24cm" svg:height="3cm"'
    kinds = f'presentation:style-name="Default-title" presentation:class="{kind}"'
    return f"<draw:frame {kinds} {box}><draw:text-box>{content}</draw:text-box></draw:frame>"


def slide(title: str, lines: list[str]) -> str:
    items = "".join(f"<text:list-item><text:p>{line}</text:p></text:list-item>" for line in lines)
    frames = frame("title", 1, f"<text:p>{title}</text:p>") + frame("outline", 5, f"<text:list>{items}</text:list>")
    return f"<draw:page>{frames}</draw:page>"


def flat(kind: str, body: str) -> str:
    root = f'{NAMESPACES} office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.{kind}"'
    content = f"{STYLES}<office:body><office:{kind}>{body}</office:{kind}></office:body>"
    return f'<?xml version="1.0" encoding="UTF-8"?><office:document {root}>{content}</office:document>'


def main() -> None:
    workbook()
    parcels()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "news.fodt").write_text(flat("text", LETTER))
        (folder / "plan.fodp").write_text(flat("presentation", "".join(slide(*each) for each in SLIDES)))
        (folder / "cottage.fodt").write_text(flat("text", HANDBOOK))
        (folder / "cycling.fodp").write_text(flat("presentation", "".join(slide(*each) for each in TALK)))
        flats = [(source.suffix[2:], source) for source in folder.glob("*.fod?")]
        for kind, source in [("ods", HERE / "stock.xlsx"), *flats]:
            profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
            subprocess.run(["soffice", profile, "--convert-to", kind, "--outdir", str(HERE), str(source)], check=True)


if __name__ == "__main__":
    main()
