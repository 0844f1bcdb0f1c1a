"""Training of what ships as package data: the face basis, the appearance net, observers."""
