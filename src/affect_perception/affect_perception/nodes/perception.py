"""The `perception` node: `image` in, `face` out."""

from typing import Any

import cv2
from affect_msgs.msg import Face
from rclpy.node import Node
from sensor_msgs.msg import CompressedImage, Image
from std_srvs.srv import Trigger

from affect_core.nodes.health import Watched
from affect_core.nodes.jumps import Jumps
from affect_core.nodes.messages import face_to_message
from affect_core.nodes.support import parameter, publisher, run, seconds
from affect_perception.face.perception import Perception
from affect_perception.image_messages import decode

STUCK_FRAMES = 8
ADVICE = "start a camera, or name its topic with image:=TOPIC; `./run demo` needs no camera"


class PerceptionNode(Node):
    def __init__(self) -> None:
        super().__init__("perception")
        compressed = parameter(
            self, "compressed", False, "Read JPEG or PNG from <image>/compressed"
        )
        about = "Spare the mesh in frames where the face has only drifted"
        self._stage = Perception(parameter(self, "predict", True, about))
        self._jumps = Jumps(self, self._stage.tracker.reset)
        self._stamp, self._repeats = None, 0
        self._face = publisher(self, Face, "face")
        self.create_service(Trigger, "~/reset_neutral", self._on_reset)
        topic = self.resolve_topic_name("image") + ("/compressed" if compressed else "")
        Watched(
            self, CompressedImage if compressed else Image, topic, self._on_image, advice=ADVICE
        )

    def _on_image(self, message: Any) -> None:
        self._mend_stamp(message.header)
        self._jumps.see("image", seconds(message.header.stamp))
        face = self._stage.step(seconds(message.header.stamp), decode(message))
        self._face.publish(face_to_message(message.header, face))
        self._stage.tracker.prepare()

    def _mend_stamp(self, header: Any) -> None:
        """Some drivers never set their stamps. No time would pass, and the robot would freeze."""
        self._repeats = self._repeats + 1 if header.stamp == self._stamp else 0
        self._stamp = header.stamp
        if self._repeats >= STUCK_FRAMES:
            header.stamp = self.get_clock().now().to_msg()
            self.get_logger().warning(
                "the camera's stamps stand still; using times of arrival", once=True
            )

    def _on_reset(self, _: Any, response: Any) -> Any:
        self._stage.reader.forget()
        response.success, response.message = True, "the resting face will be learnt again"
        return response


def main() -> None:
    cv2.setNumThreads(1)
    run(PerceptionNode)
