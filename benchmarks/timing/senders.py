"""Senders that keep many messages under way. `answered` holds the moment at which each got its answer."""

import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from line_rig import Poster

from weldwise.line.broker import Broker

UNDER_WAY = 32


class Http:
    def __init__(self, port):
        self.answered, self.room = {}, threading.Semaphore(UNDER_WAY)
        self._port, self._pool, self._local = port, ThreadPoolExecutor(UNDER_WAY), threading.local()

    def send(self, number, body):
        self._pool.submit(self._post, number, body)

    def close(self):
        self._pool.shutdown(cancel_futures=True)

    def _post(self, number, body):
        if not hasattr(self._local, "poster"):
            self._local.poster = Poster(self._port)
        if self._local.poster.post("/welds", body)[0] == 200:
            self.answered[number] = time.perf_counter()
        self.room.release()


class Mqtt:
    def __init__(self, url):
        self.answered, self.room = {}, threading.Semaphore(UNDER_WAY)
        self._broker = Broker(url)
        self._broker.client.on_message = self._heard
        self._broker.connect(["weldwise/verdicts"])

    def send(self, number, body):
        self._broker.client.publish("weldwise/welds", body, qos=1)

    def close(self):
        self._broker.close()

    def _heard(self, client, _, reply):
        self.answered.setdefault(int(json.loads(reply.payload)["weld"]), time.perf_counter())
        self.room.release()
