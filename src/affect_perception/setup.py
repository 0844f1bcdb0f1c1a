from setuptools import find_packages, setup

NAME = "affect_perception"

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
            "body = affect_perception.nodes.body:main",
            "perception = affect_perception.nodes.perception:main",
        ]
    },
)
