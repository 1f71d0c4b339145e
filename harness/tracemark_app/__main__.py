"""`python -P PATH/__main__.py MODULE:FUNCTION` serves an app over the backend protocol."""

import sys
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

if "tracemark_app" not in sys.modules:
    # Putting our folder on the path would show the app all the packages that lie beside this one.
    spec = spec_from_file_location("tracemark_app", Path(__file__).with_name("__init__.py"))
    assert spec is not None
    assert spec.loader is not None
    sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(sys.modules[spec.name])

from tracemark_app.host import main

if __name__ == "__main__":
    main(sys.argv[1:])
