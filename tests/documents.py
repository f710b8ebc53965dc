"""PDF, Word and image files with a given text, written by libraries other than the ones that read them."""

import io

import docx
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas


def pdf(*pages, **options):
    """Each page is a text, a picture, or a function that draws on the canvas."""
    canvas = Canvas(file := io.BytesIO(), **options)
    for page in pages:
        if isinstance(page, str):
            for number, line in enumerate(page.splitlines()):
                canvas.drawString(72, 720 - 14 * number, line)
        elif callable(page):
            page(canvas)
        else:
            canvas.drawImage(ImageReader(page), 0, 300, 595, 500)
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def word(*paragraphs):
    document = docx.Document()
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    return saved(document)


def picture(text, mode="RGB", background="white"):
    image = Image.new(mode, (700, 600), background)
    ImageDraw.Draw(image).text((40, 60), text, "black", ImageFont.load_default(36))
    return image


def saved(thing, *args, **options):
    thing.save(file := io.BytesIO(), *args, **options)
    return file.getvalue()
