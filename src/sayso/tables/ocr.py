"""Text from a picture, with the models that come inside RapidOCR's package. It needs the extra `ocr`."""

import os
import threading
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from typing import Any

from sayso.errors import SaysoError
from sayso.extras import install_command

LONGEST_SIDE = 2000  # pixels; RapidOCR scales a larger picture down to this
_SHORTEST_SIDE = 500  # it scales a smaller one up, so a thin strip is padded first

_lock = threading.Lock()  # RapidOCR keeps each call's settings on the engine


def require(name: str) -> None:
    if not find_spec("rapidocr"):
        template = "{name} is a picture or a scan, which takes the `ocr` extra to read. Run: {command}"
        raise SaysoError("needs-ocr", template, name=name, command=install_command("ocr"))


def recognise(picture: Any) -> str:
    """The lines of text in a Pillow image, from the top down. Call `require` before making the image."""
    from PIL import Image

    if picture.mode.startswith("I;16"):  # Pillow would clip its shades of grey to white
        picture = picture.convert("I").point(lambda shade: shade / 256)
    picture = picture.convert("RGBA")
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    # Without a white page behind it, black text on a transparent background would be all black.
    page = Image.new("RGB", (max(picture.width, _SHORTEST_SIDE), max(picture.height, _SHORTEST_SIDE)), "white")
    page.paste(picture, mask=picture)
    with _lock:
        return "\n".join(getattr(_engine()(page), "txts", None) or ())


@cache
def _engine() -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, on import
    from rapidocr import RapidOCR

    # Given the paths of its models, RapidOCR never downloads them.
    models = list((files("rapidocr") / "models").iterdir())
    paths = {
        f"{step}.model_path": str(next(path for path in models if f"_{step.lower()}_" in path.name))
        for step in ("Det", "Cls", "Rec")
    }
    return RapidOCR(params={**paths, "Global.log_level": "critical"})
