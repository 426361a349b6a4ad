"""Number systems for `symbolic.program` whose quick values guide the search, and prove nothing.

`balls` is for one point, and `arrays` for many points at once.
"""
