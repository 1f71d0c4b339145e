"""A workflow's runs as constraints on free values, and the questions that a solver can decide.

| Module | Holds |
| --- | --- |
| `terms` | Variables and formulas, and their value by the reference's own operators. |
| `conditions` | Guards and policy conditions as formulas. |
| `graph`, `moves` | A workflow as locations, joined by moves that each have a constraint. |
| `encodings`, `solver` | Small questions to z3: find values, or refute a formula. |
| `paths` | A sequence of moves, with values that make a run take it. |
| `search` | The shortest path to a move, or a proof that there is none. |
| `replay` | A path, played to the reference. |

Any question about runs is a `Move` to find. Formulas of two workflows share a variable wherever the
owner, the name and the type are the same.
"""
