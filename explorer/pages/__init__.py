"""One module or folder for each tab. A page wires a model to views."""
