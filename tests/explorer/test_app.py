"""What the shell must have ready before the first page is sent."""

import subprocess
import sys

COUNT_COMPONENTS = """
import pkgutil, importlib, explorer.app, explorer.pages, explorer.views
from panel.custom import JSComponent

def count(kind): return 1 + sum(map(count, kind.__subclasses__()))

before = count(JSComponent)
for package in (explorer.pages, explorer.views):
    for module in pkgutil.walk_packages(package.__path__, package.__name__ + "."):
        importlib.import_module(module.name)
print(count(JSComponent) - before)
"""


def test_no_component_is_defined_too_late_for_the_first_visitor():
    found = subprocess.run([sys.executable, "-c", COUNT_COMPONENTS], capture_output=True, text=True)
    assert (found.stdout.strip(), found.returncode) == ("0", 0), found.stderr
