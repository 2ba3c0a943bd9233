"""A page as one file, which may load nothing, and run only its own style and script."""

import base64
import hashlib
from importlib.resources import files

import jinja2


def rendered(name: str, scripts: str, **values: object) -> str:
    """The template and the style of this name, with these scripts joined in their order."""
    return _TEMPLATES.get_template(f"templates/{name}.html").render(
        style=source("styles/base.css") + source(f"styles/{name}.css"),
        script='"use strict";\n' + "".join(source(f"scripts/{one}.js") for one in scripts.split()),
        **values,
    )


def source(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")


def _sha256(content: str) -> str:
    return base64.b64encode(hashlib.sha256(content.encode()).digest()).decode()


_TEMPLATES = jinja2.Environment(
    loader=jinja2.FunctionLoader(source),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters |= {"sha256": _sha256, "number": "{:,}".format}
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
