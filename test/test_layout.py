"""Imports point one way, and only nodes know of ROS."""

import ast
from pathlib import Path

import pytest

SOURCES = sorted(Path(__file__).parents[1].glob("src/*/affect_*/**/*.py"))
SHARED = ("affect_core.types", "affect_core.nodes", "affect_msgs")
MAY_IMPORT = {
    "affect_core": ("affect_msgs",),
    "affect_perception": SHARED,
    "affect_mimicry": SHARED,
    "affect_sim": (),
    "affect_lab": ("affect_",),
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(), feature_version=(3, 12))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module


@pytest.mark.parametrize("package", MAY_IMPORT)
def test_a_package_imports_only_what_lies_below_it(package):
    files = [path for path in SOURCES if package in path.parts]
    assert files
    for path in files:
        for name in imports(path):
            assert not name.startswith("affect_") or name.startswith(
                (package, *MAY_IMPORT[package])
            ), path
            assert "nodes" in path.parts or not name.startswith(("rclpy", "affect_msgs")), path
