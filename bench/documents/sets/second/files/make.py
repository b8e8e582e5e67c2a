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
TEXT = """<text:p text:style-name="Title">Notes for the House Sitter</text:p>
<text:h text:outline-level="1">Feeding</text:h>
<text:p>Biscuit eats at <text:span text:style-name="Strong">7am</text:span> and again at 6pm.</text:p>
<text:p>Give Biscuit one scoop of dry food from the blue tub.</text:p>
<text:h text:outline-level="1">Around the House</text:h>
<text:p>The bins go out on Wednesday. The spare key is under the flowerpot.</text:p>
<text:p>The dishwasher is broken, so please wash up by hand.</text:p>
<text:h text:outline-level="1">Emergencies</text:h>
<text:p>Our vet is Dr Salcedo on Bridge Street.</text:p>
<text:p>We are back on 21 July.</text:p>"""
SLIDES = [
    ("Volunteer Induction", ["Harbour Food Bank"]),
    ("Who We Help", ["About 300 families a week", "Referrals come from schools"]),
    ("Your Shift", ["Arrive by 9:15", "Sign in with Marta", "Wear closed shoes"]),
    ("Safety", ["Lift with your knees", "Report spills to Marta"]),
    ("Parking", ["Use the rear yard"]),
    ("Questions", ["Ask us anything"]),
]
COSTS = [
    ("Venue", "Oakham Barn", 4200, 1000, date(2025, 5, 1)),
    ("Catering", "Fig and Fennel", 5600, 1400, date(2025, 6, 7)),
    ("Photographer", "Lena Brandt", 1800, 300, date(2025, 6, 21)),
    ("Flowers", "Wild Stem", 750, 0, date(2025, 5, 30)),
    ("Live band", "The Late Trains", 1250, 250, date(2025, 6, 14)),
    ("Cake", "Crumb Corner", 420, 420, date(2025, 4, 12)),
]
PUPILS = [
    ("Amira Said", "Maple", 78, 84, 0.96),
    ("Ben Kowalski", "Cedar", 55, 61, 0.88),
    ("Chloe Dunn", "Maple", 91, 89, 1),
    ("Diego Ortiz", "Cedar", 67, 73, 0.92),
    ("Esme Clarke", "Birch", 49, 58, 0.79),
]


def workbook() -> None:
    book = Workbook()
    sheet = book.active
    sheet.title = "Budget"
    sheet.append(["Wedding budget"])
    sheet.merge_cells("A1:F1")
    sheet.append([])
    sheet.append(["Item", "Supplier", "Cost", "Paid", "Due date", "Balance"])
    for cell in sheet[3]:
        cell.font = Font(bold=True)
    for row, record in enumerate(COSTS, 4):
        sheet.append([*record, f"=C{row}-D{row}"])
        for column, code in {"C": '"$"#,##0', "D": '"$"#,##0', "E": "d mmm yyyy", "F": '"$"#,##0'}.items():
            sheet[f"{column}{row}"].number_format = code
    sheet.append(["Total", None, "=SUM(C4:C9)", "=SUM(D4:D9)", None, "=SUM(F4:F9)"])
    sheet.freeze_panes = "A4"
    book.create_sheet("Overview").append(["Left to spend", "=15000-Budget!C10"])
    book.save(HERE / "wedding.xlsx")


def marks(path: Path) -> None:
    book = Workbook()
    sheet = book.active
    sheet.title = "Autumn"
    sheet.append(["Pupil", "House", "Maths", "Science", "Attendance", "Combined"])
    for cell in sheet[1]:
        cell.font = Font(bold=True)
    for row, record in enumerate(PUPILS, 2):
        sheet.append([*record, f"=C{row}+D{row}"])
        sheet[f"E{row}"].number_format = "0%"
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
        sources = {"ods": folder / "marks.xlsx", "odt": folder / "sitter.fodt", "odp": folder / "induction.fodp"}
        marks(sources["ods"])
        sources["odt"].write_text(flat("text", TEXT), encoding="utf-8")
        sources["odp"].write_text(flat("presentation", "".join(slide(*each) for each in SLIDES)), encoding="utf-8")
        for kind, source in sources.items():
            profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
            subprocess.run(["soffice", profile, "--convert-to", kind, "--outdir", str(HERE), str(source)], check=True)


if __name__ == "__main__":
    main()
