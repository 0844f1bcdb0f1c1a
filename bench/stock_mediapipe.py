"""Run in the peer's environment: stock FaceMesh with refined landmarks, on frames in a file.

Each line of input, "FIRST LAST", gets a line of JSON: the CPU seconds and each frame's landmarks.
"""

import json
import sys
import time

import mediapipe
import numpy as np

if __name__ == "__main__":
    frames = np.load(sys.argv[1])
    mesh = mediapipe.solutions.face_mesh.FaceMesh(refine_landmarks=True)
    height, width = frames.shape[1:3]
    for request in sys.stdin:
        first, last = map(int, request.split())
        started_s = time.process_time()
        results = [mesh.process(frame).multi_face_landmarks for frame in frames[first:last]]
        spent_s = time.process_time() - started_s
        points = [
            each and [(p.x * width, p.y * height) for p in each[0].landmark] for each in results
        ]
        print(json.dumps([spent_s, points]), flush=True)
