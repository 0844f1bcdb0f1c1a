"""Read the subset of ROS 2's launch XML that our files use. Anything else is refused by name."""

import re
import shlex
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import yaml
from ament_index_python import PackageNotFoundError, get_package_prefix, get_package_share_path

_CONDITIONS = {"if", "unless"}
_PROCESS = {"name", "output", "on_exit", *_CONDITIONS}
# For each tag: its attributes, and the tags that it may hold.
_GRAMMAR: dict[str, tuple[set[str], set[str]]] = {
    "launch": (set(), {"arg", "let", "include", "node", "executable"}),
    "arg": ({"name", "default", "description", "value"}, set()),
    "let": ({"name", "value", *_CONDITIONS}, set()),
    "include": ({"file", *_CONDITIONS}, {"arg"}),
    "node": ({"pkg", "exec", "ros_args", *_PROCESS}, {"param", "remap", "env"}),
    "executable": ({"cmd", *_PROCESS}, {"env"}),
    "param": ({"name", "value", "type", "from"}, set()),
    "remap": ({"from", "to"}, set()),
    "env": ({"name", "value"}, set()),
}
_TRUTH = {"true": True, "1": True, "false": False, "0": False}


@dataclass(frozen=True)
class Process:
    """One program to start. `parameters` is None unless it is a ROS node."""

    name: str
    command: list[str]
    environment: dict[str, str] = field(default_factory=dict)
    parameters: dict[str, Any] | None = None
    ends_launch: bool = False
    quiet: bool = False


def locate(name: str) -> Path:
    """The launch file that a user means by `sim`, `sim.launch.xml` or a path."""
    folder = get_package_share_path("affect_lab") / "launch"
    for path in (Path(name), folder / name, folder / f"{name}.launch.xml"):
        if path.suffix == ".xml" and path.is_file():
            return path
    known = sorted(path.name.partition(".")[0] for path in folder.glob("*.xml"))
    raise ValueError(f"{name}: no such launch file; there are {', '.join(known)}")


def read(path: Path, arguments: Mapping[str, str]) -> list[Process]:
    """The processes that the file starts with these arguments, in order."""
    reader = _Reader(dict(arguments))
    processes = list(reader.read(path))
    if unknown := arguments.keys() - reader.declared:
        known = ", ".join(sorted(reader.declared))
        raise ValueError(f"{path.name} has no argument {min(unknown)}; it has {known}")
    return processes


class _Reader:
    """As in ROS, variables are shared with included files, and the first default wins."""

    def __init__(self, variables: dict[str, str]) -> None:
        self._variables = variables
        self.declared: set[str] = set()

    def read(self, path: Path) -> Iterator[Process]:
        try:
            root = ElementTree.parse(path).getroot()
            _check(root, {"launch"})
            for element in root:
                self._folder = path.resolve().parent
                if self._applies(element):
                    yield from self._act(element)
        except KeyError as error:
            raise ValueError(f"{path.name}: {error.args[0]} is not set") from error
        except (ElementTree.ParseError, PackageNotFoundError, ValueError, yaml.YAMLError) as error:
            raise ValueError(f"{path.name}: {error}") from error

    def _act(self, element: ElementTree.Element) -> Iterator[Process]:
        if element.tag == "arg":
            name = element.attrib["name"]
            self.declared.add(name)
            if name not in self._variables:
                if "default" not in element.attrib:
                    raise ValueError(f"the argument {name} is required")
                self._variables[name] = self._get(element, "default")
        elif element.tag == "let":
            self._variables |= self._pairs([element])
        elif element.tag == "include":
            self._variables |= self._pairs(element.findall("arg"))
            yield from self.read(Path(self._get(element, "file")))
        else:
            yield self._process(element)

    def _process(self, element: ElementTree.Element) -> Process:
        parameters = None
        if element.tag == "executable":
            command = [self._expand(word) for word in _words(element.attrib["cmd"])]
        else:
            package = self._get(element, "pkg")
            program = Path(get_package_prefix(package), "lib", package, self._get(element, "exec"))
            command, parameters = [str(program), "--ros-args"], {}
            command += map(self._expand, _words(element.get("ros_args", "")))
            if "name" in element.attrib:
                command += ["-r", f"__node:={self._get(element, 'name')}"]
            for remap in element.findall("remap"):
                command += ["-r", f"{self._get(remap, 'from')}:={self._get(remap, 'to')}"]
            for param in element.findall("param"):
                if "from" in param.attrib:
                    command += ["--params-file", _existing(self._get(param, "from"))]
                else:
                    parameters[self._get(param, "name")] = self._value(param)
        return Process(
            name=self._expand(element.get("name", Path(command[0]).name)),
            command=command,
            environment=self._pairs(element.findall("env")),
            parameters=parameters,
            ends_launch=element.get("on_exit") == "shutdown",
            quiet=element.get("output", "log") == "log",
        )

    def _value(self, param: ElementTree.Element) -> Any:
        text = self._get(param, "value")
        if param.get("type", "str") != "str":
            raise ValueError(f"the type {param.get('type')} needs `ros2 launch`")
        return text if "type" in param.attrib or not text else yaml.safe_load(text)

    def _applies(self, element: ElementTree.Element) -> bool:
        for key in _CONDITIONS.intersection(element.attrib):
            text = self._get(element, key)
            if text.lower() not in _TRUTH:
                raise ValueError(f"{element.attrib[key]} must be true or false, not {text!r}")
            if _TRUTH[text.lower()] != (key == "if"):
                return False
        return True

    def _pairs(self, elements: list[ElementTree.Element]) -> dict[str, str]:
        return {self._get(each, "name"): self._get(each, "value") for each in elements}

    def _get(self, element: ElementTree.Element, attribute: str) -> str:
        return self._expand(element.attrib[attribute])

    def _expand(self, text: str) -> str:
        """Substitute once, so that a user's value stays text."""

        def substitute(found: re.Match[str]) -> str:
            match found[1].split():
                case ["var", name]:
                    return self._variables[name]
                case ["find-pkg-share", package]:
                    return str(get_package_share_path(package))
                case ["not-equals", "'/$(var", name, "'/'"]:  # Jazzy finds '' equal to nothing.
                    return str(self._variables[name.removesuffix(")'")] != "").lower()
                case ["dirname"]:
                    return str(self._folder)
            raise ValueError(f"the substitution {found[0]} needs `ros2 launch`")

        return re.sub(r"\$\(((?:\$\([^)]*\)|[^)])*)\)", substitute, text)


def _words(command: str) -> list[str]:
    """Split a command line, keeping each substitution whole."""
    joined = re.sub(r"\$\([^)]*\)", lambda found: found[0].replace(" ", "\0"), command)
    return [word.replace("\0", " ") for word in shlex.split(joined)]


def _existing(path: str) -> str:
    if not Path(path).is_file():
        raise ValueError(f"{path}: no such parameter file")
    return path


def _check(element: ElementTree.Element, allowed: set[str]) -> None:
    if element.tag not in allowed:
        raise ValueError(f"the tag <{element.tag}> needs `ros2 launch`")
    attributes, children = _GRAMMAR[element.tag]
    if unknown := element.attrib.keys() - attributes:
        raise ValueError(f"the attribute {min(unknown)} of <{element.tag}> needs `ros2 launch`")
    for child in element:
        _check(child, children)
