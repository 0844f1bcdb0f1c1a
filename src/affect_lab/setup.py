from glob import glob

from setuptools import find_packages, setup

NAME = "affect_lab"

setup(
    name=NAME,
    version="0.1.0",
    packages=find_packages(),
    package_data={NAME: ["py.typed", "data/*", "bags/msg/*.msg"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        (f"share/{NAME}/launch", glob("launch/*.xml")),
        (f"share/{NAME}/config", glob("config/*")),
    ],
    entry_points={
        "console_scripts": [
            "affect = affect_lab.cli:main",
            "demo = affect_lab.nodes.demo:main",
            "player = affect_lab.nodes.player:main",
            "recorder = affect_lab.nodes.recorder:main",
        ]
    },
)
