"""Workflow cases that use the tools which come with a runtime, on real files and a real server."""

from dataclasses import replace

from tracemark.kinds import workflow
from tracemark.kinds.bundled.case import BundledCase

KIND = replace(workflow.KIND, case=BundledCase, runner=None)
