"""From pixels to landmarks, identity, actions, pose and appearance."""
