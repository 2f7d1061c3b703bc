#!/usr/bin/env python3
"""Prints the table of sections that `--describe` links to.

usage: spec_sections.py CHECKOUT > src/app/describe/sections.txt
CHECKOUT is a copy of https://github.com/KhronosGroup/OpenCL-Docs.
"""

import collections
import pathlib
import re
import sys

DOCUMENTS = {
    "OpenCL C": ("OpenCL_C.html", ["OpenCL_C.txt"]),
    "OpenCL API": (
        "OpenCL_API.html",
        [f"api/opencl_{part}.asciidoc" for part in ("architecture", "platform_layer", "runtime_layer")]
        + ["api/appendix_a.asciidoc"],
    ),
    "SPIR-V Environment": (
        "OpenCL_Env.html",
        [
            f"env/{part}.asciidoc"
            for part in ("common_properties", "required_capabilities", "validation_rules", "numerical_compliance")
        ]
        + ["env/extensions.asciidoc"],
    ),
}
HEADING = re.compile(r"^(?:\[\[([^,\]\n]+).*\]\]\n+)?(={1,5}) +([^^\n]+)$", re.MULTILINE)


def automatic_anchor(title):
    """As Asciidoctor makes it."""
    return "_" + re.sub(r"[ .-]+", "_", re.sub(r"[^\w .-]", "", title.lower()))


def sections(text):
    """The anchor of each title. Of several sections with one title, the outermost has it."""
    headings = HEADING.findall(re.sub(r"\{(cl_\w+)_EXT\}", r"\1", text))
    automatic = collections.Counter(title for anchor, _, title in headings if not anchor)
    anchors, depths = {}, {}
    for anchor, level, title in headings:
        # Asciidoctor numbers the automatic anchors of a repeated title, so they change between releases.
        if not anchor and automatic[title] > 1:
            continue
        plain = re.sub(r"\{(\w+)\}", r"__\1", re.sub(r"[`*]|__", "", title))
        if len(level) <= depths.get(plain, len(level)):
            anchors[plain], depths[plain] = anchor or automatic_anchor(title), len(level)
    return anchors


def main(checkout):
    print("# What a `Spec:` line may name, and its page in Khronos's registry. Made by scripts/spec_sections.py.")
    for document, (page, files) in DOCUMENTS.items():
        text = "\n".join((checkout / file).read_text() for file in files)
        for title, anchor in sections(text).items():
            print(f"{document}, {title} = specs/3.0-unified/html/{page}#{anchor}")
    for file in sorted(checkout.glob("api/cl_*.asciidoc")):
        if not (checkout / "extensions" / file.name).exists():
            print(f"{file.stem} = specs/3.0-unified/html/OpenCL_API.html#{file.stem}")
    for vendor in ("ext", "intel"):
        for file in sorted(checkout.glob(f"extensions/cl_{vendor}_*.asciidoc")):
            print(f"{file.stem} = extensions/{vendor}/{file.stem}.html")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(pathlib.Path(sys.argv[1]))
