"""A scripted model provider on loopback, as strict as a real one."""

from tracemark.provider.clients import client_environment, stage_named_in
from tracemark.provider.request import ProviderRequest
from tracemark.provider.server import Endpoint, Provider, shared_provider

__all__ = [
    "Endpoint",
    "Provider",
    "ProviderRequest",
    "client_environment",
    "shared_provider",
    "stage_named_in",
]
