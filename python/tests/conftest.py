import os

# SciPy reads this once, when it is first imported.
os.environ["SCIPY_ARRAY_API"] = "1"
