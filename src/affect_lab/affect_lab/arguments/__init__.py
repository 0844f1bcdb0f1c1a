"""The commands' arguments. These modules import nothing heavy, so that help is instant."""
