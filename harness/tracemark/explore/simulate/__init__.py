"""What a workflow can do on the reference, with no model and no script.

Each part of the workflow, each way to fail and each breach of an invariant is a goal. `symbolic`
finds a path to it or proves that there is none, and only what the reference then did counts as
reached.
"""

from tracemark.explore.simulate.cases import suite_cases
from tracemark.explore.simulate.results import Simulation
from tracemark.explore.simulate.search import simulate

__all__ = ["Simulation", "simulate", "suite_cases"]
