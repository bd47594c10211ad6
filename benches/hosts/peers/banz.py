"""banz: one Rust node, driven over the HTTP and WebSocket API that its workbench uses."""
import json
import shutil
import subprocess
import uuid
from pathlib import Path
from typing import Any

from . import PAGE, Peer


class Adapter(Peer):
    port, sessions, approvals = 3017, True, True

    async def prepare(self) -> None:
        found = shutil.which("banz")
        if found is None:
            raise FileNotFoundError("banz is not on PATH")
        self.command = Path(found).resolve()
        self.followed: dict[str, str] = {}  # the id of a follow -> its session

    async def start(self) -> None:
        self.launch(self.command, "node", "run", "--web", f"127.0.0.1:{self.port}")
        await self.until(self.status)

    async def status(self) -> dict[str, Any] | None:
        token = self.home / ".banz/token"
        if not token.exists():
            return None
        self.headers = {"Authorization": f"Bearer {token.read_text()}"}
        return await self.call("/api/node_status", {})

    async def connect(self) -> None:
        self.agent = (await self.call("/api/agent_default", {"folder": str(self.workspace)}))["id"]
        self.socket = await self.http.ws_connect(f"ws://127.0.0.1:{self.port}/api/socket", headers=self.headers)
        self.background(self.listen())

    def cli(self) -> list[Path | str]:
        return [self.command, "node", "status"]

    async def send(self, method: str, **params: Any) -> str:
        request = str(uuid.uuid4())
        await self.socket.send_json({"id": request, "method": method, "params": params})
        return request

    async def open(self, prompt: str) -> str:
        session = (await self.call("/api/session_new", {"agent": self.agent, "text": prompt}))["id"]
        self.followed[await self.send("session_follow", session=session)] = session
        return session

    async def listen(self) -> None:
        async for message in self.socket:
            self.feed(message.data)
            if '"kind":"approval"' in message.data:
                frame = json.loads(message.data)
                for update in frame["updates"]:
                    if update.get("kind") == "approval":
                        session = self.followed[frame["id"]]
                        await self.send("session_answer", session=session, item=update["item"], answer="allow")

    async def newest_page(self, session: str, newest: str) -> str:
        return await (await self.request("POST", "/api/session_log", json={"session": session, "limit": PAGE})).text()

    def installed(self) -> list[Path]:
        return [self.command]

    def version(self) -> str:
        return subprocess.check_output([self.command, "--version"], text=True).split()[-1]
