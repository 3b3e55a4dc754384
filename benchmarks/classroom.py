"""A class on one server: thirty visitors move λ over the websocket, as their browsers would."""

import asyncio
import random
import time
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.harness import Row, empty_cache, real_data
from tests.browser.driving import Server, running_server
from weaktie.diversity import METRICS
from weaktie.evaluation.glossary import MEASURES
from weaktie.loaded import Loaded
from weaktie.scenario import Scenario

VISITORS, PAUSE, SECONDS = 30, 5, 180
#: Seconds after which a move counts as unanswered.
TIMEOUT = 60


@dataclass(frozen=True)
class Answer:
    metric: str
    lam: float
    seconds: float
    #: The figures on the page, by label. Empty if the page failed or never came.
    figures: dict[str, str]


class Visitor:
    def __init__(self, socket: ClientConnection, data: str, metric: str) -> None:
        self.socket, self.metric = socket, metric
        self.query, self.slider, self.cached = f"data={data}&metric={metric}", "", set()

    async def ask(self, lam: float | None = None) -> Answer:
        """Open the page, or move its slider, and read until the run has finished."""
        request = BackMsg()
        request.rerun_script.query_string = self.query
        request.rerun_script.cached_message_hashes.extend(self.cached)
        if lam is not None:
            request.rerun_script.widget_states.widgets.add(id=self.slider).double_array_value.data.append(lam)
        start = time.perf_counter()
        await self.socket.send(request.SerializeToString())
        try:
            figures = await asyncio.wait_for(self._read(), TIMEOUT)
        except TimeoutError:
            figures = {}
        return Answer(self.metric, Scenario().lam if lam is None else lam, time.perf_counter() - start, figures)

    async def _read(self) -> dict[str, str]:
        figures, failed, cached = {}, False, set()
        while True:
            message = ForwardMsg.FromString(await self.socket.recv())
            element = message.delta.new_element
            if message.metadata.cacheable or message.ref_hash:
                cached.add(message.ref_hash or message.hash)
            if message.HasField("page_info_changed"):
                self.query = message.page_info_changed.query_string
            if "λ" in element.slider.label:
                self.slider = element.slider.id
            if element.HasField("metric"):
                figures[element.metric.label] = element.metric.body
            failed |= element.HasField("exception")
            if message.HasField("script_finished") and message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                self.cached = cached
                return {} if failed else figures


async def _attend(server: Server, data: str, number: int, seconds: float) -> list[Answer]:
    """One visitor's answers after the first page. Each has a metric and a run of λ of their own."""
    dice, address = random.Random(number), server.url.replace("http", "ws") + "/_stcore/stream"
    await asyncio.sleep(dice.uniform(0, PAUSE) if seconds else 0)
    async with connect(address, subprotocols=["streamlit"], max_size=None, proxy=None) as socket:
        visitor, answers, start = Visitor(socket, data, list(METRICS)[number % len(METRICS)]), [], time.monotonic()
        await visitor.ask()
        for move in range(1, int(seconds / PAUSE) + 1):
            await asyncio.sleep(start + move * PAUSE - time.monotonic())
            answers.append(await visitor.ask(dice.randint(0, 100) / 100))
        return answers


async def _lesson(server: Server, data: str, seconds: float) -> tuple[list[Answer], list[int]]:
    for number in range(len(METRICS)):  # warming, as --classroom does
        await _attend(server, data, number, 0)
    process, memory = psutil.Process(server.pid), []
    everyone = asyncio.gather(*(_attend(server, data, number, seconds) for number in range(VISITORS)))
    while not everyone.done():
        memory.append(process.memory_info().rss)
        await asyncio.sleep(1)
    return [answer for answers in everyone.result() for answer in answers], memory


def _is_right(answer: Answer, data: Loaded) -> bool:
    measures = data.outcome(Scenario(metric=answer.metric, lam=answer.lam, diffusion=False)).measures
    shown = ("precision", "ndcg", *METRICS)
    return all(answer.figures.get(MEASURES[key].label) == MEASURES[key].show(measures[key]) for key in shown)


def rows(seconds: float = SECONDS) -> Iterator[Row]:
    real_data("twitter-1month")
    for data, target in (("demo", 1), ("twitter-1month", 2)):
        with empty_cache():
            with running_server() as server:
                answers, memory = asyncio.run(_lesson(server, data, seconds))
            engine = Loaded(data)
            wrong = sum(not _is_right(answer, engine) for answer in answers)
        task, waits = f"{VISITORS} visitors, {len(answers):,} moves of λ", [answer.seconds for answer in answers]
        yield Row(f"{task}: 95th percentile", data, float(np.percentile(waits, 95)), target=target)
        yield Row(f"{task}: median", data, float(np.median(waits)))
        yield Row(f"{task}: errors and wrong answers", data, wrong, "moves", target=0)
        yield Row(f"{task}: server's peak memory", data, max(memory), "B", target=2e9)
        yield Row(f"{task}: growth in the last third", data, max(memory) - max(memory[: 2 * len(memory) // 3]), "B")
