"""`Formula`: one SymPy expression, and the views that derive from it.

`program` evaluates an expression in a number system. Arb's `balls` give every number that is
reported, at the rising precisions of `precision`; mpmath only carries the result. `floats` are a
NumPy shortcut, used for the entries where their error bound is small enough. SymPy substitutes,
differentiates and proposes roots.
"""

import lazy_loader

# The prover uses `program` and `balls`, and should not wait for SymPy to load.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
