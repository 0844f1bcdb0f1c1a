"""The MuJoCo model: the iCub's own shell, with eyes, lids, neck and shoulders of ours.

The origin is the neck's pivot; x is forward, y the robot's left and z up.
"""

import itertools
from typing import Any

import icub_models
import mujoco
import numpy as np

from affect_sim import meshes, skin
from affect_sim.meshes import Mesh

SHELL_FILE = "meshes/upmc/visual/icub_head.dae"
EYE_DEPTH, EYE_RADIUS = 0.0490, 0.0255
EAR = (-0.024, 0.074, 0.072)
EAR_DISH = np.array([[0, 20, 31], [3, 4, 9]])  # Radii and heights, in millimetres.
EAR_RIM = np.array([[31, 33, 36, 39, 41, 41], [9, 12, 13, 11, 5, -18]])
FORWARD = (0.5**0.5, 0, 0.5**0.5, 0)  # Turns z, the axis of a lathed mesh, to x.
SIDEWAYS = (0.5**0.5, 0.5**0.5, 0, 0)

STAGE = f"""
<mujoco>
  <visual>
    <headlight ambient=".50 .50 .53" diffuse="0 0 0" specular="0 0 0"/>
    <quality shadowsize="0" offsamples="0"/>
    <map znear=".2" zfar="2"/>
  </visual>
  <statistic extent="1"/>
  <default>
    <geom contype="0" conaffinity="0"/>
    <light type="directional" castshadow="false"/>
  </default>
  <asset>
    <texture name="skin" type="2d" builtin="flat" width="{skin.PIXELS}" height="{skin.PIXELS}"/>
    <material name="face" texture="skin" specular="0"/>
    <material name="shell" rgba="{skin.SHELL} {skin.SHELL} {skin.SHELL} 1" specular="0"/>
    <material name="lid" rgba=".82 .83 .85 1" specular="0"/>
    <material name="white" rgba="1 1 1 1" emission=".12" specular="0"/>
    <material name="iris" rgba=".13 .15 .19 1" specular="0"/>
    <material name="black" rgba=".02 .02 .03 1" specular="0"/>
    <material name="glint" rgba="1 1 1 1" emission="1"/>
    <material name="steel" rgba=".55 .57 .62 1" specular=".6" shininess=".2"/>
    <material name="dark" rgba=".20 .21 .25 1" specular=".3" shininess=".2"/>
    <material name="cover" rgba=".76 .10 .13 1" specular=".35" shininess=".12"/>
  </asset>
  <worldbody>
    <light dir="-.75 .38 -.55" diffuse=".50 .49 .45" specular=".6 .6 .6"/>
    <light dir="-.6 -.75 .1" diffuse=".13 .14 .16" specular="0 0 0"/>
    <camera name="front" pos=".8 0 .075" xyaxes="0 1 0 -.012 0 1" fovy="22"/>
    <body name="neck">
      <joint name="neck_pitch" axis="0 -1 0"/>
      <joint name="neck_roll" axis="1 0 0"/>
      <inertial pos="0 0 0" mass="1" diaginertia="1 1 1"/>
      <body name="head"><joint name="neck_yaw" axis="0 0 1"/></body>
    </body>
  </worldbody>
</mujoco>
"""


class _Builder:
    def __init__(self) -> None:
        self.spec = mujoco.MjSpec.from_string(STAGE)
        self._names = map(str, itertools.count())

    def add(self, body: Any, mesh: Mesh, material: str, **placement: Any) -> None:
        asset = self.spec.add_mesh(
            name=next(self._names),
            uservert=mesh.vertices.ravel(),
            usernormal=mesh.normals().ravel(),
            userface=mesh.faces.ravel(),
            inertia=mujoco.mjtMeshInertia.mjMESH_INERTIA_SHELL,
        )
        if material == "face":
            asset.usertexcoord = skin.coordinates(mesh.vertices).ravel()
        kind = mujoco.mjtGeom.mjGEOM_MESH
        body.add_geom(type=kind, meshname=asset.name, material=material, **placement)

    def shell(self, head: Any) -> None:
        path = icub_models.get_models_path().parent / SHELL_FILE
        face = meshes.subdivide(meshes.read_collada(path, "iCub_face_front"))
        self.add(head, face, "face")

        # The back is 5000 triangles of vents, screws and inner walls. Its outline is enough.
        back = meshes.read_collada(path, "iCub_face_back").vertices
        on_ear = np.hypot(*(back - EAR)[:, ::2].T) < 0.056
        outline = np.vstack([back[~on_ear], face.vertices[face.vertices[:, 0] < 0.045]])
        skull = meshes.wrap(outline * (1, 0.985, 0.992), 22)
        hidden = (skull.vertices[skull.faces, 0] > 0.03).all(axis=1)
        self.add(head, meshes.weld(skull.vertices[skull.faces[~hidden]]), "shell")
        for side in (1, -1):
            place = {"pos": np.multiply(EAR, (1, side, 1)), "quat": _towards((0.1, side, 0))}
            self.add(head, meshes.lathe(*EAR_DISH / 1000), "lid", **place)
            self.add(head, meshes.lathe(*EAR_RIM / 1000), "shell", **place)

    def eye(self, head: Any, name: str, side: int) -> None:
        centre = (EYE_DEPTH, side * skin.EYE_MM[0] / 1000, skin.EYE_MM[1] / 1000)
        ball = head.add_body(pos=centre)
        ball.add_joint(name=f"{name}_tilt", axis=(0, -1, 0))
        ball.add_joint(name=f"{name}_pan", axis=(0, 0, -1))
        bands = (("black", 0, 20, 2), ("iris", 20, 30, 1), ("white", 30, 100, 5))
        for material, start, end, rings in bands:
            self.add(ball, meshes.dome(EYE_RADIUS, start, end, rings), material, quat=FORWARD)
        glint = meshes.dome(EYE_RADIUS * 1.01, 0, 6, 1, 12)
        self.add(ball, glint, "glint", quat=_towards((1, -0.2, 0.22)))
        for lid, up in (("upper", 1), ("lower", -1)):
            body = head.add_body(pos=centre, quat=_towards((0, 0, up)))
            body.add_joint(name=f"{name}_{lid}", axis=(0, -1, 0))
            self.add(body, meshes.dome(EYE_RADIUS * 1.04, 0, 86, 6), "lid")
            self.add(body, meshes.dome(EYE_RADIUS * 1.04, 86, 91, 1), "dark")

    def torso(self, world: Any) -> None:
        self.add(world, meshes.pebble((0.07, 0.092, 0.1), 3.2, 16), "cover", pos=(0, 0, -0.126))
        self.add(world, _drum(0.041, 0.014), "steel", pos=(0, 0, -0.026))
        self.add(world, _drum(0.027, 0.09), "dark", pos=(0, 0, 0.008))
        for height in (-0.011, -0.001):
            self.add(world, _drum(0.031, 0.005), "steel", pos=(0, 0, height))
        for side in (1, -1):
            self.add(
                world, _drum(0.024, 0.04), "dark", pos=(0, side * 0.088, -0.076), quat=SIDEWAYS
            )
            arm = meshes.pebble((0.038, 0.028, 0.08), 3, 16)
            self.add(world, arm, "cover", pos=(0, side * 0.114, -0.12))


def _drum(radius: float, length: float) -> Mesh:
    """A cylinder with bevelled edges."""
    inset, half = radius - 0.002, length / 2
    radii = np.array([0, inset, radius, radius, inset, 0])
    return meshes.lathe(radii, np.array([half, half, half - 0.002, 0.002 - half, -half, -half]))


def _towards(direction: tuple[float, float, float]) -> meshes.Array:
    turn = np.zeros(4)
    mujoco.mju_quatZ2Vec(turn, np.array(direction, float))
    return turn


def build() -> Any:
    """Compile the `MjModel`."""
    builder = _Builder()
    head = builder.spec.body("head")
    builder.shell(head)
    builder.eye(head, "left", 1)
    builder.eye(head, "right", -1)
    builder.torso(builder.spec.worldbody)
    return builder.spec.compile()
