"""Print each raw face frame that arrives on the simulator's port: `yarp_tap.py HOST:PORT`.

A line holds the time of arrival, the envelope's stamp and the frame.
"""

import signal
import sys
import time
from typing import Any

from affect_mimicry.icub import network
from affect_mimicry.icub.network import yarp


class Tap(yarp.PortReader):
    def __init__(self, port: Any) -> None:
        super().__init__()
        self._port = port

    def read(self, connection: Any) -> bool:
        bottle, stamp = yarp.Bottle(), yarp.Stamp()
        if bottle.read(connection):
            arrived_s = time.time()
            self._port.getEnvelope(stamp)
            print(f"{arrived_s:.6f} {stamp.getTime():.6f} {bottle.get(0).asString()}", flush=True)
        return True


if __name__ == "__main__":
    with network.start(sys.argv[1]):
        port = yarp.Port()
        port.setReader(tap := Tap(port))
        while not port.open("/icubSim/face/raw/in"):
            time.sleep(0.1)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: None)
        signal.pause()
        port.close()
