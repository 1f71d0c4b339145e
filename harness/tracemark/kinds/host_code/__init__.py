"""Workflow cases in which a user's own code does what a script of JSON values cannot say."""

from dataclasses import replace

from tracemark.kinds import workflow
from tracemark.kinds.host_code.case import HostCodeCase

KIND = replace(workflow.KIND, case=HostCodeCase, feature="host-code", runner=None)
