"""A Jupyter server extension: the start page, and the figures of notebooks saved earlier."""

import asyncio
import inspect
from pathlib import Path
from typing import Any

from jupyter_server.base.handlers import JupyterHandler
from jupyter_server.utils import url_path_join
from tornado import ioloop, web

from autograde.course import start_page
from autograde.course.live_progress import LiveProgress
from autograde.lab.widgets import drop_lost_controls


class StartPage(JupyterHandler):
    @web.authenticated
    async def get(self) -> None:
        progress: LiveProgress = self.settings["autograde_progress"]
        if not self.get_argument("poll", None):
            progress.forget_faults()
        lessons = await asyncio.to_thread(progress.now)
        self.set_header("Cache-Control", "no-store")
        self.finish(start_page.page(lessons, progress.folder, self.base_url))


def _load_jupyter_server_extension(server: Any) -> None:
    application = server.web_app
    application.settings["autograde_progress"] = LiveProgress(Path(server.root_dir))
    application.add_handlers(".*$", [(url_path_join(server.base_url, "start"), StartPage)])
    # Later, since jupytext's extension puts another contents manager in place.
    ioloop.IOLoop.current().add_callback(lambda: _mend_on_opening(server.contents_manager))


def _mend_on_opening(contents: Any) -> None:
    """Jupyter has hooks for saving a file, and none for opening one."""
    get = contents.get

    def mended(model: dict[str, Any]) -> dict[str, Any]:
        if model["type"] == "notebook" and model.get("content"):
            drop_lost_controls(model["content"])
        return model

    async def get_later(*args: Any, **options: Any) -> dict[str, Any]:
        return mended(await get(*args, **options))

    def get_now(*args: Any, **options: Any) -> dict[str, Any]:
        return mended(get(*args, **options))

    contents.get = get_later if inspect.iscoroutinefunction(get) else get_now
