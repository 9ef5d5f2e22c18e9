"""Text in charts: what matplotlib would otherwise draw as maths, as boxes, or on top of itself."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from ..source import Code, fill

_LONGEST_LABEL = 40
# The default font has the Latin, Greek and Cyrillic letters, which all come before this.
_FIRST_RARE_CHARACTER = "\u0530"


def text_fixes(texts: list[str], notes: list[str]) -> list[str]:
    """Lines that make every text of `fig` appear as it is written."""
    fixes = []
    if any(text.count("$") > 1 for text in texts):
        fixes.append('    text.set_parse_math("$" not in text.get_text())')
    rare = {ord(c) for text in texts for c in text if c >= _FIRST_RARE_CHARACTER}
    families = _fallback_fonts(rare, notes) if rare else []
    if families:
        fixes.append("    " + fill("text.set_fontfamily($names)", names=["sans-serif", *families]))
    return ["for text in fig.findobj(plt.Text):", *fixes] if fixes else []


def _fallback_fonts(characters: set[int], notes: list[str]) -> list[str]:
    """Installed fonts that supply the characters which the default one lacks."""
    from matplotlib import font_manager

    def lacking(path: str) -> set[int]:
        try:
            font = font_manager.get_font(path)
        except (OSError, RuntimeError):
            return characters
        return {character for character in characters if not font.get_char_index(character)}

    characters = lacking(font_manager.findfont(font_manager.FontProperties()))
    upright = [
        font
        for font in font_manager.fontManager.ttflist
        if font.style == "normal" and font.weight == 400 and "Last Resort" not in font.name
    ]
    families = []
    for font in sorted(upright, key=lambda font: ("Sans" not in font.name, font.name)):
        if characters and lacking(font.fname) != characters:
            families.append(font.name)
            characters = lacking(font.fname)
    if characters:
        sample = "".join(map(chr, sorted(characters)[:5]))
        notes.append(f"No installed font has {sample}, so the chart shows boxes. Tell the user.")
    return families


def fit_side_by_side(names: Iterable[object]) -> bool:
    """Whether the names can stand upright along the bottom of a chart."""
    # Wide scripts take about two Latin letters' room, and three bytes.
    widths = [(len(str(name)) + len(str(name).encode(errors="replace"))) // 2 for name in names]
    return (max(widths) + (1 if max(widths) <= 3 else 2)) * len(widths) <= 80


def tick_names(index: str, levels: Any) -> Code:
    """Code for the tick labels of an index with these levels, cut to a legible length."""
    names = f"{index}.astype(str)"
    if any(len(str(level)) > _LONGEST_LABEL for level in levels):
        # The middle goes, since long names often differ only at their end.
        names += '.str.replace(r"(?s)^(.{22}).{3,}(.{16})$", r"\\1…\\2", regex=True)'
    return Code(names)


def bottom_ticks(index: str, levels: Any, most: int = 15) -> str:
    """Code that names the positions along the x axis, thinned and slanted if they would collide."""
    step = -(-len(levels) // most)
    return fill(
        "ax.set_xticks(range($span), $names$slant)",
        span=Code(f"len({index})" if step == 1 else f"0, len({index}), {step}"),
        names=tick_names(index if step == 1 else f"{index}[::{step}]", levels),
        slant=Code("" if fit_side_by_side(levels[::step]) else ', rotation=40, ha="right"'),
    )
