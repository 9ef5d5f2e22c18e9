"""Which of the files that tools may touch they may also read without asking."""

import os
from pathlib import Path

from ..project.places import FOLDERS, is_in_a_place

REPOSITORY_MARKS = (".git", ".hg", ".svn")
PROJECT_MARKS = ("pyproject.toml", "environment.yml", "requirements.txt", "renv.lock", "AGENTS.md")

# A home folder also holds the settings of every program, so there only these count as work.
WORK_SUFFIXES = """
.ipynb .py .r .jl .sql .md .rmd .qmd .tex .pdf .png .jpg .jpeg .gif .webp .bmp .svg
.csv .tsv .tab .psv .jsonl .ndjson .geojson .xls .xlsx .xlsm .xlsb .ods .parquet .pq .feather .arrow
"""
COMPRESSED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst", ".zip")
SETTINGS_FOLDERS = ("appdata", "library", "snap")


class Scope:
    """A folder, without its dot-files and dot-folders. All paths have their links resolved."""

    def __init__(self, top: Path, notebook_folder: Path) -> None:
        self._top = top
        self._notebook_folder = notebook_folder
        self._home = _home()

    @classmethod
    def of_project(cls, notebook_folder: Path) -> "Scope":
        """The notebook's repository, or else the nearest project above it, or else its folder."""
        home = _home()
        # Many people keep their home folder's dot-files in a repository.
        above = (notebook_folder, *notebook_folder.parents)
        folders = [folder for folder in above if not home.is_relative_to(folder)]
        marked = (
            folder
            for marks in (REPOSITORY_MARKS, PROJECT_MARKS)
            for folder in folders
            if any(os.path.lexists(folder / mark) for mark in marks)
        )
        return cls(next(marked, notebook_folder), notebook_folder)

    def covers(self, path: Path) -> bool:
        if self._is_sidecell_file(path):
            return True
        if not path.is_relative_to(self._top):
            return False
        # The notebook may itself be in a dot-folder of its project.
        tops = (self._notebook_folder, self._top)
        start = next(
            top for top in tops if path.is_relative_to(top) and top.is_relative_to(self._top)
        )
        if any(part.startswith(".") for part in path.relative_to(start).parts):
            return False
        return not self._home.is_relative_to(self._top) or self._is_work(path)

    def _is_work(self, path: Path) -> bool:
        if any(map(is_settings_folder, (path, *path.parents))):
            return False
        name = path.with_suffix("") if path.suffix.lower() in COMPRESSED_SUFFIXES else path
        return path.is_dir() or name.suffix.lower() in WORK_SUFFIXES.split()

    def _is_sidecell_file(self, path: Path) -> bool:
        """Rules, modes and skills apply from any folder above the notebook. `mcp.json` is none."""
        above = (self._notebook_folder, *self._notebook_folder.parents)
        nearest = next((folder for folder in above if folder in path.parents), None)
        if nearest is None:
            return False
        first, *rest = path.relative_to(nearest).parts
        if any(part.startswith(".") for part in rest):
            return False
        if first in FOLDERS:
            return not rest or is_in_a_place("/".join([first, *rest]))
        return not rest and is_in_a_place(first)


def is_settings_folder(path: Path) -> bool:
    """Whether it is where Windows, macOS or Ubuntu keep programs' settings, under a plain name."""
    return path.name.lower() in SETTINGS_FOLDERS and path.parent == _home()


def _home() -> Path:
    return Path(os.path.realpath(Path.home()))
