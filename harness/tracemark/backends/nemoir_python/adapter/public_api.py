"""Answers about what the runtime exports."""

import dataclasses

import nemoir_runtime as runtime

from .link import Fields, UnsupportedError


def answer(job: Fields) -> Fields:
    """The answer to the job's question, for each of its names."""
    ask = {
        "capability": _capability,
        "is_runtime_error": lambda name: issubclass(
            getattr(runtime, name), runtime.NemoIRRuntimeError
        ),
        "is_read_only": _is_read_only,
    }[job["question"]]
    return {name: ask(name) for name in job["names"]}


def _capability(name: str) -> Fields:
    spec, required = runtime.get_capability(name), sorted(runtime.required_param_names(name))
    params = spec and {
        param.name: param.type.value + ("" if spec.has_required_param(param.name) else "?")
        for param in spec.required_params
    }
    return {"params": params, "required": required}


def _is_read_only(name: str) -> bool:
    kind = getattr(runtime, name)
    if not hasattr(kind, "__dataclass_fields__"):
        raise UnsupportedError(f"{name} is no dataclass, so its fields are not known")
    names = [field.name for field in dataclasses.fields(kind)]
    value = kind(**dict.fromkeys(names))
    try:
        setattr(value, names[0], "changed")
    except AttributeError:
        return True
    return False
