"""Cases that run cells on a VM."""

from tracemark.kinds.cells.case import CellCase, check_cells
from tracemark.protocol.events import CellEvent, event_fields
from tracemark.suite.case import Kind
from tracemark.suite.expect import Check

KIND = Kind(
    case=CellCase,
    feature="cells",
    events=event_fields(CellEvent, without={"stage", "call", "capability"}),
    checks=(Check(check_cells),),
    runner="tracemark.kinds.cells.runner:cell_runner",
)
