"""The moves that breach an invariant."""

from dataclasses import replace

from tracemark.explore.invariants import Invariant
from tracemark.explore.invariants.checking import advance
from tracemark.explore.symbolic.graph import START, Graph, Move
from tracemark.explore.symbolic.moves import WorkflowGraph
from tracemark.explore.symbolic.terms import negate


def breaching_moves(graph: WorkflowGraph, rule: Invariant) -> tuple[Graph, list[Move]]:
    """A graph to search, and the moves to find in it.

    For a rule about order, each of its locations also says whether the rule is met so far.
    """
    breaches = []
    if rule.form == "never":
        for move in graph.moves:
            if any(moment[:2] == ("starts", rule.subject) for moment in move.moments):
                if rule.when and rule.when.condition:
                    test = graph.of_policy(move.stage, rule.when, move.args).test(
                        rule.when.condition
                    )
                    breaches.append(move.only_if(negate(test.false)))
                else:
                    breaches.append(move)
        return graph, breaches
    moves: list[Move] = []
    for move in graph.moves:
        is_first = move.source == START
        for is_met in (rule.is_met_at_first,) if is_first else (False, True):
            after = advance(rule, is_met, move.moments)
            source = START if is_first else (move.source, is_met)
            paired = replace(move, source=source, target=(move.target, after), origin=move)
            (breaches if after is None else moves).append(paired)
    return Graph(moves), breaches
