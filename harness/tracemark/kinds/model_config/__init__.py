"""Workflow cases in which a runtime's own model adapter talks to the scripted provider."""

from dataclasses import replace

from tracemark.kinds import workflow
from tracemark.kinds.model_config.case import ProviderCase

KIND = replace(workflow.KIND, case=ProviderCase, feature="model-config", runner=None)
