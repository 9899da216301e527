"""A plain FastAPI endpoint with the paper's pipeline, which commits each row.

python -m peers.endpoint MODEL PORT FOLDER
"""

import sqlite3
import sys
import threading
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from pydantic import BaseModel

from peers.spot import features, load


class Weld(BaseModel):
    weld: str
    gun: str = ""
    rate_hz: float
    channels: dict[str, list[float]]


def main(path, port, folder):
    model = load(path)
    store, lock = sqlite3.connect(Path(folder, "plain.db"), check_same_thread=False), threading.Lock()
    store.execute("PRAGMA journal_mode = WAL")
    store.execute("CREATE TABLE welds (gun, weld, verdict, confidence, PRIMARY KEY (gun, weld))")
    app = FastAPI()

    @app.post("/welds")
    def judge(weld: Weld):
        chances = model.predict_proba(features(weld.channels, weld.rate_hz), thread_count=1)
        verdict, confidence = str(model.classes_[chances.argmax()]), float(chances.max())
        with lock, store:
            store.execute("INSERT INTO welds VALUES (?, ?, ?, ?)", (weld.gun, weld.weld, verdict, confidence))
        return {"weld": weld.weld, "verdict": verdict, "confidence": confidence}

    uvicorn.run(app, host="127.0.0.1", port=int(port), access_log=False)


if __name__ == "__main__":
    main(*sys.argv[1:])
