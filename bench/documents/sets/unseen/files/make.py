"""Makes the office files here with openpyxl and LibreOffice, so that they are as those programs save them."""

import subprocess
import tempfile
from datetime import date
from pathlib import Path

from openpyxl import Workbook
from openpyxl.styles import Font

HERE = Path(__file__).parent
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
TEXT = """<text:p text:style-name="Title">Alder Court Residents Meeting</text:p>
<text:p>Held on 9 February and chaired by Ms Lindqvist.</text:p>
<text:h text:outline-level="1">Roof Repairs</text:h>
<text:p>Topline Roofing quoted <text:span text:style-name="Strong">£8,400</text:span> for the work.</text:p>
<text:p>Ms Lindqvist will ask Topline Roofing for a start date.</text:p>
<text:h text:outline-level="1">Bike Shed</text:h>
<text:p>The lock will be replaced. Each flat will recieve two keys.</text:p>
<text:h text:outline-level="1">Other Business</text:h>
<text:p>Someone complained about loud music at weekends.</text:p>
<text:p>The next meeting is in the laundry room.</text:p>"""
SLIDES = [
    ("All About Volcanoes", ["By Theo Marsh", "Class 6B"]),
    ("How They Form", ["Plates pull apart", "Magma rises"]),
    ("Famous Eruptions", ["Vesuvius in 79 AD", "Krakatoa in 1838"]),
    ("Fun Facts", ["Pumice can float", "Magma is very hot"]),
    ("Quiz Time", ["Name three volcanoes"]),
    ("Sources", ["School library"]),
]
INVOICES = [
    ("INV-101", "Brightwell Dental", date(2024, 9, 3), 12, 60, "Paid"),
    ("INV-102", "Kestrel Books", date(2024, 9, 17), 30, 55, "Overdue"),
    ("INV-103", "Moss Cafe", date(2024, 10, 1), 6, 50, "Paid"),
    ("INV-104", "Kestrel Books", date(2024, 10, 22), 18, 55, "Sent"),
    ("INV-105", "Northlight Films", date(2024, 11, 5), 40, 70, "Sent"),
    ("INV-106", "Puddle Nursery", date(2024, 11, 19), 8, 45, "Draft"),
]
JOBS = [
    ("Fit new worktop", "Kitchen", 1450, date(2025, 3, 10), 0.5),
    ("Retile shower", "Bathroom", 2100, date(2025, 4, 2), 0),
    ("Sand floorboards", "Hall", 680, date(2025, 2, 17), 1),
    ("Replace sink", "Kitchen", 390, date(2025, 3, 24), 0.25),
    ("Insulate roof", "Loft", 1180, date(2025, 5, 6), 0.1),
]


def workbook() -> None:
    book = Workbook()
    sheet = book.active
    sheet.title = "Invoices"
    sheet.append(["Invoice", "Client", "Issued", "Hours", "Rate", "Status", "Amount"])
    for cell in sheet[1]:
        cell.font = Font(bold=True)
    for row, record in enumerate(INVOICES, 2):
        sheet.append([*record, f"=D{row}*E{row}"])
        for column, code in {"C": "yyyy-mm-dd", "E": '"€"#,##0.00', "G": '"€"#,##0.00'}.items():
            sheet[f"{column}{row}"].number_format = code
    sheet.freeze_panes = "A2"
    book.create_sheet("Notes").append(["Payment terms", "30 days"])
    book.save(HERE / "invoices.xlsx")


def renovation(path: Path) -> None:
    book = Workbook()
    sheet = book.active
    sheet.title = "Jobs"
    sheet.append(["House renovation"])
    sheet.append(["Quotes include VAT"])
    sheet.append([])
    sheet.append(["Job", "Room", "Quote", "Start date", "Progress"])
    for cell in sheet[4]:
        cell.font = Font(bold=True)
    for row, record in enumerate(JOBS, 5):
        sheet.append(record)
        for column, code in {"C": '"£"#,##0', "D": "dd/mm/yyyy", "E": "0%"}.items():
            sheet[f"{column}{row}"].number_format = code
    sheet.append(["Total", None, "=SUM(C5:C9)"])
    book.save(path)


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
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        sources = {"ods": folder / "renovation.xlsx", "odt": folder / "minutes.fodt", "odp": folder / "volcanoes.fodp"}
        renovation(sources["ods"])
        sources["odt"].write_text(flat("text", TEXT), encoding="utf-8")
        sources["odp"].write_text(flat("presentation", "".join(slide(*each) for each in SLIDES)), encoding="utf-8")
        for kind, source in sources.items():
            profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
            subprocess.run(["soffice", profile, "--convert-to", kind, "--outdir", str(HERE), str(source)], check=True)


if __name__ == "__main__":
    main()
