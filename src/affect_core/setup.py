from setuptools import find_packages, setup

NAME = "affect_core"

setup(
    name=NAME,
    version="0.1.0",
    packages=find_packages(),
    package_data={NAME: ["py.typed", "data/*"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
    ],
    entry_points={
        "console_scripts": [
            "core_affect = affect_core.nodes.core_affect:main",
            "visceromotor = affect_core.nodes.visceromotor:main",
        ]
    },
)
