"""A real kernel, to which cells are sent as a front end sends them."""

import os
import sys
from contextlib import contextmanager
from dataclasses import dataclass

from bs4 import BeautifulSoup
from jupyter_client import KernelManager

from tests.browser import PATIENCE


@dataclass
class Ran:
    ok: bool  # or else the cells that wait behind it would be dropped
    text: str  # what a person sees
    html: str
    errors: list  # the names of those that were shown as tracebacks


class Kernel:
    def __init__(self, client):
        self.client = client

    def __call__(self, source, id=None, attended=True):
        content = {"code": source, "silent": False, "allow_stdin": attended, "stop_on_error": False}
        request = self.client.session.msg("execute_request", content, metadata={"cellId": id})
        self.client.shell_channel.send(request)
        texts, html, errors = [], [], []
        while True:
            message = self.client.get_iopub_msg(timeout=PATIENCE)
            if message["parent_header"].get("msg_id") != request["header"]["msg_id"]:
                continue
            body = message["content"]
            if body.get("execution_state") == "idle":
                break
            data = body.get("data", {}) if "comm" not in message["msg_type"] else {}
            html.append(data.get("text/html", ""))
            seen = BeautifulSoup(html[-1], "html.parser").text or data.get("text/plain", "")
            texts.append(seen or body.get("text", "") or body.get("evalue", ""))
            errors += [body["ename"]] if "ename" in body else []
        while (reply := self.client.get_shell_msg(timeout=PATIENCE))["msg_type"] != "execute_reply":
            pass
        return Ran(reply["content"]["status"] == "ok", "".join(texts), "".join(html), errors)


@contextmanager
def kernel_in(folder, python=sys.executable, **env):
    manager = KernelManager()
    manager.kernel_spec.argv = [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    home = {"HOME": str(folder.parent), "IPYTHONDIR": str(folder.parent / ".ipython")}
    manager.start_kernel(cwd=str(folder), env=os.environ | {"JPY_SESSION_NAME": ""} | home | env)
    client = manager.client()
    try:
        client.start_channels()
        client.wait_for_ready(PATIENCE)
        yield Kernel(client)
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def sources(book):
    return {cell["id"]: "".join(cell["source"]) for cell in book["cells"]}
