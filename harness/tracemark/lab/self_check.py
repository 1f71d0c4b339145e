"""Whether a loaded model computes the same, however its prompt is divided.

The logits after a prompt do not depend on whether it was read at once, in two parts, or with its
last token decoded, but each way takes other kernels. TVM's usual kernel for the second way has a
data race, with which a model on SwiftShader writes fluent, wrong text once a prompt is longer than
one prefill chunk.
"""

from tracemark.lab.devices import Device
from tracemark.lab.page import LabPage, PageFunction

# Ordinary tokens in any vocabulary. What they spell does not matter.
PROMPT = [100 + 37 * index % 150 for index in range(12)]
DIVISIONS = {
    "in two parts, the longer first": [PROMPT[:9], PROMPT[9:]],
    "in two parts, the shorter first": [PROMPT[:3], PROMPT[3:]],
    "with its last token decoded": [PROMPT[:-1], PROMPT[-1:]],
}
# In standard deviations of the logits. docs/models.md has the errors of right and wrong models.
FLOAT32_TOLERANCE = 0.002
FLOAT16_TOLERANCE = 0.05

# None if a logit is not finite, or if all are equal.
_LOGIT_ERRORS = PageFunction[list[float | None]]("logitErrors")


async def find_fault(page: LabPage, device: Device) -> str | None:
    """What the loaded model gets wrong, if anything. Its worker must be a steerable one."""
    tolerance = FLOAT16_TOLERANCE if "shader-f16" in device.features else FLOAT32_TOLERANCE
    errors = await page.get(_LOGIT_ERRORS, list(DIVISIONS.values()))
    for way, error in zip(DIVISIONS, errors, strict=True):
        if error is None:
            return "on this software adapter its logits are all equal, or are not numbers"
        if error > tolerance:
            return (
                f"it computes wrongly on this software adapter: when a prompt is read {way}, "
                f"its logits move by {error:.3f} standard deviations"
            )
    return None
