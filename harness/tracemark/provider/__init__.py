"""A scripted model provider on loopback, as strict as a real one."""

from tracemark.provider.request import ProviderRequest
from tracemark.provider.server import Endpoint, Provider, shared_provider

__all__ = ["Endpoint", "Provider", "ProviderRequest", "shared_provider"]
