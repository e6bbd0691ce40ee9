"""Copies the MiniWoB++ pages out of their package, to where task.yaml serves them from."""

import shutil
from importlib.metadata import distribution
from pathlib import Path

pages = Path(distribution("miniwob").locate_file("miniwob/html"))
shutil.copytree(pages, Path(__file__).parent / "pages", dirs_exist_ok=True)
