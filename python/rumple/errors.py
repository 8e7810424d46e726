"""What goes wrong. Each has the message that the command line would give."""


class Error(Exception):
    """Any of Rumple's. Alone, it is of the system, such as a full disk."""


class InputError(Error, ValueError):
    """A file, an argument or a value is wrong."""


class SimulationError(Error, RuntimeError):
    """The solver could not go on."""


class SceneWarning(UserWarning):
    """Something went less than perfectly, in a shot that still went on."""
