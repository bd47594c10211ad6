#!/usr/bin/env python3
"""Writes config/start.ld anew, from the functions that a node runs to start and to meet its first client.

It needs x86-64 Linux. A list that is out of date costs memory, and nothing else.
"""
import ctypes
import http.client
import json
import os
import re
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

BANZ = "target/release/banz"
JSON = {"Content-Type": "application/json"}
UPGRADE = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "key"}
TRACEME, PEEKUSER, POKEUSER, CONT, SETOPTIONS = 0, 3, 6, 7, 0x4200
TRACE_THREADS, KILL_ON_EXIT, ALL_THREADS, RIP = 8, 1 << 20, 1 << 30, 128
ptrace = ctypes.CDLL(None).ptrace
ptrace.argtypes, ptrace.restype = [ctypes.c_long] * 4, ctypes.c_long


def rust_functions() -> dict[int, str]:
    symbols = subprocess.check_output(["nm", BANZ], text=True)
    return {int(at, 16): name for at, name in re.findall(r"^(\w+) [tT] (_(?:ZN|R)\S+)", symbols, re.MULTILINE)}


def ask_and_kill(home: Path, pid: int) -> None:
    try:
        time.sleep(2)
        subprocess.run([BANZ, "--home", home, "node", "status"], stdout=subprocess.DEVNULL, check=True)
        token, port = ((home / name).read_text().strip() for name in ("token", "web.port"))
        for verb, path, body, headers in [
            ("POST", "node_status", "{}", JSON),
            ("POST", "agent_default", json.dumps({"folder": str(home)}), JSON),
            ("GET", "socket", None, UPGRADE),
        ]:
            client = http.client.HTTPConnection(f"127.0.0.1:{port}")
            client.request(verb, f"/api/{path}", body, headers | {"Authorization": f"Bearer {token}"})
            assert client.getresponse().status < 300, path
        time.sleep(1)
    finally:
        os.kill(pid, signal.SIGKILL)


def called(home: Path, functions: dict[int, str]) -> Iterator[str]:
    """Puts a breakpoint on every function, and takes each away when it is met."""
    if not (pid := os.fork()):
        ptrace(TRACEME, 0, 0, 0)
        env = {"HOME": home, "PATH": f"{home}:/usr/bin:/bin"}
        os.execve(BANZ, [BANZ, "--home", home, "node", "run", "--listen", "127.0.0.1:0", "--no-mdns"], env)
    os.wait()
    base = int(Path(f"/proc/{pid}/maps").read_text().split("-")[0], 16)
    memory = os.open(f"/proc/{pid}/mem", os.O_RDWR)
    originals = {at: os.pread(memory, 1, base + at) for at in functions}
    for at in functions:
        os.pwrite(memory, b"\xcc", base + at)
    ptrace(SETOPTIONS, pid, 0, TRACE_THREADS | KILL_ON_EXIT)
    threading.Thread(target=ask_and_kill, args=(home, pid)).start()
    thread, status = pid, None
    while thread != pid or status is None or os.WIFSTOPPED(status):
        if (at := ptrace(PEEKUSER, thread, RIP, 0) - 1 - base) in functions:
            os.pwrite(memory, originals[at], base + at)
            ptrace(POKEUSER, thread, RIP, base + at)
            yield functions[at]
        ptrace(CONT, thread, 0, 0)
        thread, status = os.waitpid(-1, ALL_THREADS)


def pattern(name: str) -> str:
    """Without its hashes, which any change can alter."""
    return re.sub(r"(?<=17h)[0-9a-f]{16}E.*|(?<=Cs)[0-9A-Za-z]{9,11}_|\.\d+$", "*", name)


os.chdir(Path(__file__).parent.parent)
subprocess.run(["cargo", "build", "--release"], env=os.environ | {"CARGO_PROFILE_RELEASE_STRIP": "false"}, check=True)
with tempfile.TemporaryDirectory() as home:
    Path(home, "claude").symlink_to("/bin/true")
    # A first start, and a later one.
    patterns = {pattern(name) for _ in range(2) for name in called(Path(home), rust_functions())}
Path("config/start.ld").write_text("\n".join([
    "/* Made by scripts/order_functions.py. Linux maps code 64 KiB at a time, so what a start runs lies together. */",
    "SECTIONS { .text.start : {",
    *(f"*(.text*.{it})" for it in sorted(patterns)),
    "} } INSERT BEFORE .text;\n",
]))
