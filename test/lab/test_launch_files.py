import pytest

from affect_lab.launching.description import locate, read


def started(name, **arguments):
    return {process.name: process for process in read(locate(name), arguments)}


def test_the_simulation_starts_every_part_on_its_own_name_server():
    processes = started("sim", yarp_port="12345", image="/cam/raw", preset="paper")

    nodes = {"perception", "body", "core_affect", "visceromotor", "mimicry", "simulator"}
    assert processes.keys() == {"yarpserver", *nodes}
    assert "12345" in processes["yarpserver"].command
    assert "image:=/cam/raw" in processes["perception"].command
    assert processes["mimicry"].parameters["name_server"] == "127.0.0.1:12345"
    assert processes["mimicry"].parameters["neck"] is True
    assert processes["core_affect"].parameters["preset"] == "paper"
    assert all(processes[node].parameters["use_sim_time"] is False for node in nodes)


def test_outside_the_simulation_nothing_moves_unless_asked():
    parameters = started("pipeline")["mimicry"].parameters

    assert (parameters["neck"], parameters["eyelids"]) == (False, False)


@pytest.mark.parametrize("name", ["007", "true", "it's: $(var model) é.mp4"])
def test_a_users_text_stays_text(name):
    assert started("demo", video=name)["demo"].parameters["video"] == name


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"modle": "x"}, "no argument modle"),
        ({"body": "maybe"}, "true or false"),
        ({"config": "gone"}, "gone: no such"),
    ],
)
def test_a_bad_argument_is_named(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        started("sim", **arguments)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("<timer/>", "<timer>"),
        ('<executable cmd="x" cwd="/"/>', "attribute cwd"),
        ('<let name="a" value="$(eval 1)"/>', r"\$\(eval 1\)"),
    ],
)
def test_what_the_runner_lacks_is_refused_by_name(tmp_path, body, cause):
    (path := tmp_path / "mine.launch.xml").write_text(f"<launch>{body}</launch>")

    with pytest.raises(ValueError, match=f"{cause}.* needs `ros2 launch`"):
        read(path, {})
