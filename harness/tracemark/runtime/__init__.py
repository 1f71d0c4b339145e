"""The reference with real models and tools: `WorkflowAgent` and its adapters."""
