"""A window that shows a stream of pictures. Use it from one thread."""

from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image


class Window:
    """Appears with its first picture, and takes each picture's size. See `open_window`."""

    def __init__(self, root: Any, label: Any) -> None:
        self._root, self._label = root, label
        self._photo: Any = None
        self._shown: NDArray[np.uint8] | None = None
        self._wanted = True
        root.protocol("WM_DELETE_WINDOW", self._dismiss)
        for key in ("q", "<Escape>"):
            root.bind(key, self._dismiss)

    def show(self, rgb: NDArray[np.uint8]) -> bool:
        """Show a (height, width, 3) picture and handle keys. False once the user has closed it.

        Showing the same read-only array again only handles the keys.
        """
        from tkinter import TclError

        if self._root is None:
            return False
        try:
            if rgb is not self._shown or rgb.flags.writeable:
                self._draw(rgb)
            self._root.update()
        except TclError:  # Destroyed from outside.
            self._wanted = False
        if not self._wanted:
            self.close()
        return self._wanted

    def close(self) -> None:
        from tkinter import TclError

        root, self._root, self._photo = self._root, None, None
        if root is not None:
            with suppress(TclError):
                root.destroy()

    def _draw(self, rgb: NDArray[np.uint8]) -> None:
        from PIL import ImageTk

        picture = Image.fromarray(rgb)
        if self._shown is not None and self._shown.shape == rgb.shape:
            self._photo.paste(picture)
        else:
            self._photo = ImageTk.PhotoImage(picture, master=self._root)
            self._label.configure(image=self._photo)
            self._root.deiconify()
        self._shown = rgb

    def _dismiss(self, _event: object = None) -> None:
        self._wanted = False


def open_window(title: str) -> Window | None:
    """A window, or None where there is no usable display or no Tk."""
    try:
        import tkinter

        import PIL.ImageTk  # noqa: F401  Debian packages it apart from Pillow.
    except ImportError:
        return None
    try:
        root = tkinter.Tk(className="affect")
    except tkinter.TclError:
        return None
    root.withdraw()
    root.title(title)
    root.resizable(False, False)
    label = tkinter.Label(root, borderwidth=0, highlightthickness=0, padx=0, pady=0)
    label.pack()
    return Window(root, label)
