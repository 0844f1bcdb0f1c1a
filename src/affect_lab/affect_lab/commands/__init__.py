"""One module for each `affect` command, imported only when it runs."""
