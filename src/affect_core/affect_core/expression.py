"""From generated face features to the actions of a face that shows them."""

import numpy as np

from affect_core.observer import Branch
from affect_core.types import ACTIONS, EXPRESSIONS, Array

# The mesh hardly registers lowered lip corners or knitted brows: sad and neutral faces measure
# alike. The appearance net does see them, so each share that the model generates brings in the
# action units which FACS lists for that expression. The strengths are our own.
_UNITS = {
    "happiness": {6: 0.6, 12: 0.9},
    "surprise": {1: 0.7, 2: 0.9, 5: 0.6, 26: 0.5},
    "sadness": {1: 0.9, 4: 0.5, 15: 1.0, 45: 0.25},
    "anger": {4: 1.0, 7: 0.7, 15: 0.5, 23: 0.8},
    "disgust": {4: 0.7, 7: 0.5, 9: 0.8, 10: 0.5, 15: 0.8},
    "fear": {1: 1.0, 2: 0.3, 4: 0.4, 5: 0.9, 20: 0.8, 26: 0.4},
    "contempt": {23: 0.5},
}
PROTOTYPES = np.array(
    [[_UNITS.get(name, {}).get(int(unit[2:4]), 0.0) for unit in ACTIONS] for name in EXPRESSIONS]
)
_SMILE, _FROWN = ACTIONS.index("au12_smile"), ACTIONS.index("au15_lip_corner_depress")


def measurable_actions(branch: Branch, features: Array) -> Array:
    """The actions that the fit would measure on a face with these features (..., 22), (..., 14)."""
    return np.maximum((features - branch.at_rest)[..., : len(ACTIONS)], 0)


def shown_actions(branch: Branch, features: Array) -> Array:
    """The actions to show for these features (..., 22), from 0 to 1, (..., 14)."""
    shares = np.maximum((features - branch.at_rest)[..., len(ACTIONS) :], 0)
    actions = np.maximum(measurable_actions(branch, features), shares @ PROTOTYPES)
    actions[..., _SMILE] -= actions[..., _FROWN]  # The mesh takes a crying mouth for a faint smile.
    return np.minimum(np.maximum(actions, 0), 1)
