"""Draws a head's state off screen."""

import math
import os

import numpy as np
from numpy.typing import NDArray

from affect_sim import finish, skin
from affect_sim.state import State

# Each lid's edge, in degrees from the eye's equator.
UPPER_LID_DEG, LOWER_LID_DEG = (-14.0, 50.0), (14.0, 50.0)  # Shut, open.


class Scene:
    """A MuJoCo model with its OpenGL context."""

    def __init__(self, width: int, height: int) -> None:
        backend = os.environ.setdefault("MUJOCO_GL", "egl")
        # Software rendering is cheapest on the calling thread, at this size.
        os.environ.setdefault("LP_NUM_THREADS", "0")
        try:
            import mujoco  # Reads MUJOCO_GL, and fails in many ways without that library.

            self._gl = mujoco.GLContext(width, height)
            self._gl.make_current()
        except Exception as error:
            raise OSError(
                f"Cannot draw the head: no OpenGL with MUJOCO_GL={backend} ({error}). "
                "Install Mesa's EGL (Debian: libegl1 libgl1-mesa-dri)."
            ) from error
        from affect_sim.model import build

        self._mujoco = mujoco
        self._model = model = build()
        model.vis.global_.offwidth, model.vis.global_.offheight = width, height
        self._data = mujoco.MjData(model)
        self._scene = mujoco.MjvScene(model, model.ngeom)
        self._context = mujoco.MjrContext(model, mujoco.mjtFontScale.mjFONTSCALE_50)
        mujoco.mjr_setBuffer(mujoco.mjtFramebuffer.mjFB_OFFSCREEN, self._context)
        self._camera, self._options = mujoco.MjvCamera(), mujoco.MjvOption()
        self._camera.type, self._camera.fixedcamid = mujoco.mjtCamera.mjCAMERA_FIXED, 0
        self._viewport = mujoco.MjrRect(0, 0, width, height)
        self._picture = self._backdrop = finish.backdrop(width, height)
        self._drawn: State | None = None
        self._painted: object = None

    def draw(self, state: State) -> NDArray[np.uint8]:
        if state == self._drawn:
            return self._picture
        mujoco, model, data = self._mujoco, self._model, self._data
        self._gl.make_current()
        if (leds := (state.left_brow, state.right_brow, state.mouth)) != self._painted:
            model.tex_data[:] = skin.paint(*leds).ravel()
            mujoco.mjr_uploadTexture(model, self._context, 0)
            _filter_cheaply(int(self._context.texture[0]))
            self._painted = leds
        for name, angle_deg in _hinges(state).items():
            data.joint(name).qpos = math.radians(angle_deg)
        mujoco.mj_kinematics(model, data)
        mujoco.mj_camlight(model, data)
        everything = mujoco.mjtCatBit.mjCAT_ALL
        mujoco.mjv_updateScene(
            model, data, self._options, None, self._camera, everything, self._scene
        )
        mujoco.mjr_render(self._viewport, self._scene, self._context)
        upside_down = np.empty_like(self._picture)
        mujoco.mjr_readPixels(upside_down, None, self._viewport, self._context)
        self._picture = finish.finish(upside_down[::-1].copy(), self._backdrop)
        self._drawn = state
        self._picture.flags.writeable = False
        return self._picture

    def close(self) -> None:
        self._gl.make_current()  # Or another scene's objects would be freed.
        self._context.free()
        self._gl.free()


def _filter_cheaply(texture: int) -> None:
    """Mipmaps and anisotropy cost a fifth of a frame, and the skin is too soft to need them."""
    from OpenGL import GL  # Only after MuJoCo has chosen its platform.

    GL.glBindTexture(GL.GL_TEXTURE_2D, texture)
    GL.glTexParameteri(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MIN_FILTER, GL.GL_LINEAR)
    GL.glTexParameterf(GL.GL_TEXTURE_2D, GL.GL_TEXTURE_MAX_ANISOTROPY, 1)


def _hinges(state: State) -> dict[str, float]:
    pitch, roll, yaw, tilt, version, vergence = state.joints_deg
    angles = {"neck_pitch": pitch, "neck_roll": roll, "neck_yaw": yaw}
    for eye, inwards in (("left", 1), ("right", -1)):
        angles[f"{eye}_tilt"] = tilt
        angles[f"{eye}_pan"] = version + inwards * vergence / 2
        for lid, (shut, wide) in (("upper", UPPER_LID_DEG), ("lower", LOWER_LID_DEG)):
            angles[f"{eye}_{lid}"] = shut + state.lids * (wide - shut)
    return angles
