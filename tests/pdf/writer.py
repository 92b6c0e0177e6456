"""Writes small PDFs by hand, in the standard fonts, which need not be embedded."""

import zlib

from mathkb.ingest import Source, read

FONTS = {
    "R": "/BaseFont/Times-Roman",
    "I": "/BaseFont/Times-Italic",
    "B": "/BaseFont/Times-Bold",
    "S": "/BaseFont/Symbol",
}
SENTENCE = "The force on the body grows with the distance from its rest"
PICTURE = "q 612 0 0 792 0 0 cm BI /W 2 /H 2 /BPC 8 /CS /G ID abcd EI Q\n"


def text(x, y, words, font="R", size=10):
    escaped = words.replace("(", r"\(").replace(")", r"\)")
    return f"BT /{font} {size} Tf {x} {y} Td ({escaped}) Tj ET\n"


def paragraph(y, lines=6, x=72):
    return "".join(text(x, y - 12 * line, SENTENCE) for line in range(lines))


def equation(y, number="(1)", right=None):
    """F = kx, or F = something else that is drawn from x = 190."""
    return text(170, y, "F", "I") + text(180, y, "=") + (right or text(190, y, "kx", "I")) + text(305, y, number)


def page(title="A Study of Springs", right=None, number="(1)"):
    return text(72, 740, title, "B", 16) + paragraph(700) + equation(615, number, right) + paragraph(590)


def pdf(*pages, fonts=FONTS, trailer="", catalog="", more_of_page="", as_form=False, over_form=""):
    resources = (
        "<</Font<<" + "".join(f"/{key}<</Type/Font/Subtype/Type1{font}>>" for key, font in fonts.items()) + ">>%s>>"
    )
    objects = [f"<</Type/Catalog/Pages 2 0 R{catalog}>>", ""]
    kids = []
    for content in pages:
        forms = ""
        if as_form:
            objects.append(_stream(content, f"/Subtype/Form/BBox[0 0 612 792]/Resources{resources % ''}"))
            content, forms = f"/Page Do\n{over_form}", f"/XObject<</Page {len(objects)} 0 R>>"
        objects.append(_stream(content))
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(objects)} 0 R"
            f"/Resources{resources % forms}{more_of_page}>>"
        )
        kids.append(f"{len(objects)} 0 R")
    objects[1] = f"<</Type/Pages/Count {len(kids)}/Kids[{' '.join(kids)}]>>"
    body, offsets = "%PDF-1.4\n", ""
    for number, content in enumerate(objects, 1):
        offsets += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    table = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n{offsets}"
    end = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R{trailer}>>\nstartxref\n{len(body)}\n%%EOF\n"
    return (body + table + end).encode("latin-1")


def _stream(content, more=""):
    packed = zlib.compress(content.encode("latin-1")).decode("latin-1")
    return f"<</Length {len(packed)}/Filter/FlateDecode{more}>>\nstream\n{packed}\nendstream"


def article(data, name="paper.pdf"):
    return read(Source(name, {name: data}, name))
