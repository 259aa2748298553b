"""A server started by oTree's own command, which has child processes."""

import os
import signal
import sys
from pathlib import Path

from coordlab.rehearsal.server import LocalServer

PATH = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}


class OtreeServer(LocalServer):
    def __init__(self, command, project, store, **environment):
        super().__init__(store, PATH | environment)
        self.command, self.project = ["otree", command, f"127.0.0.1:{self.port}"], project

    def launch(self, **options):
        return super().launch(**options, cwd=self.project, start_new_session=True)

    def kill(self):
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
