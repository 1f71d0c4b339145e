"""New virtual environments, and commands in them."""

import subprocess
import sys


def run(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def create(folder):
    """The `bin` folder of an empty environment."""
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    return folder / "bin"


def pip(bin_folder, *arguments):
    # Compiling every module of every package would take longer than the tests.
    quick = ["--no-compile", "-q"] if arguments[0] == "install" else []
    return run(sys.executable, "-m", "pip", "--python", bin_folder / "python", *arguments, *quick)
