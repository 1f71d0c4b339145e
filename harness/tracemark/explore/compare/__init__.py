"""What an edit of a workflow changed in meaning.

Stages are paired by name. What a stage declares is compared as it stands. Routes and policies are
compared by the solver, over the runs that both workflows make alike: if two runs ever part, they
first do so at the end of such a run. So the two are the same if nothing declared differs, and it is
proved that no such run gets to a route or a policy that decides otherwise.
"""

from tracemark.explore.compare.changes import Change, Witness
from tracemark.explore.compare.search import compare

__all__ = ["Change", "Witness", "compare"]
