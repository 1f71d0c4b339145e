"""Cases that ask about what a runtime exports, and run no workflow."""

from tracemark.kinds.public_api.case import PublicApiCase
from tracemark.suite.case import Kind

KIND = Kind(case=PublicApiCase, feature="public-api", events={})
