"""Runs a notebook's code from the top, and reports what it printed and the values that it drew."""

import contextlib
import io
import json
import sys
from pathlib import Path

import matplotlib as mpl
import matplotlib.pyplot as plt

mpl.use("agg")
plt.show = plt.close = lambda *args, **kwargs: None
cells = json.loads(Path(sys.argv[1]).read_text("utf-8"))["cells"]
code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
with contextlib.redirect_stdout(io.StringIO()) as printed:
    exec(code, {"display": print})

series = []
for axes in (axes for number in plt.get_fignums() for axes in plt.figure(number).axes):
    series += [line.get_ydata(orig=False) for line in axes.lines]
    series += [bars.datavalues for bars in axes.containers if hasattr(bars, "datavalues")]
drawn = [[float(value) for value in values if value == value] for values in series]
print(json.dumps({"printed": printed.getvalue(), "drawn": drawn}))
