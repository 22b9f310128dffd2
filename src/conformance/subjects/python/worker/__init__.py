"""Evaluates the conformance suite's calls in a Python namespace.

The suite sends these modules to the interpreter, so they need only the standard library of
Python 3.9. They catch every exception, since surviving whatever the subject raises is their job.
"""
