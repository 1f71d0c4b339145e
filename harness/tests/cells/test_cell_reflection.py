"""What a cell can and cannot reach through `self`."""

import datetime
import enum
import ipaddress
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePosixPath
from types import SimpleNamespace

import pytest
from pydantic import BaseModel, HttpUrl, RootModel

from tracemark.cells import CellVM, ObjectBridge


class Base:
    limit = 30

    def inherited(self, number):
        return number + 1


class Shop(Base):
    class Nested:
        pass

    def __init__(self):
        self.orders = {"o1": [1]}
        self.double = lambda number: number * 2
        self._token = "secret"

    @property
    def broken(self):
        raise ValueError("the property ran")

    @cached_property
    def total(self):
        return 5

    @staticmethod
    def static():
        return "static"

    @classmethod
    def kind(cls):
        return cls.__name__

    async def later(self):
        return 1

    def _refund(self):
        return "refunded"


class Color(enum.Enum):
    RED = "red"


@dataclass(slots=True)
class Line:
    price: float
    _cost: int = 1


class Order(BaseModel):
    color: Color = Color.RED
    due: datetime.date = datetime.date(2020, 1, 2)
    weight: float | None = None


class Invoice(BaseModel, extra="allow"):
    lines: dict[str, list[Line]] = {}

    def model_post_init(self, context):
        pass


def run(host, source):
    vm = CellVM()
    vm.reset(host)
    outcome = vm.run(source)
    return outcome.message or outcome.value


def test_public_members_are_reachable():
    source = (
        "[self.limit, self.total, self.inherited(1), self.double(4), self.static(), self.kind()]"
    )
    assert run(Shop(), source) == [30, 5, 2, 8, "static", "Shop"]
    assert run({"n": 2, "twice": lambda n: 2 * n}, "self.twice(self.n)") == 4
    assert run(Line(1.5), "self.price") == 1.5


@pytest.mark.parametrize(
    ("host", "source", "cause"),
    [
        (Shop(), "self._token", "unknown state field '_token'"),
        (Shop(), "self.__dict__", "unknown state field '__dict__'"),
        (Shop(), "self._refund()", "unknown capability '_refund'"),
        (Shop(), "self.inherited", "unknown state field 'inherited'"),
        (Shop(), "self.broken()", "unknown capability 'broken'"),
        (Shop(), "self.Nested()", "unknown capability 'Nested'"),
        (Shop(), "self.later()", "an async method can only be called through an agent runtime"),
        (Order(), "self.model_dump()", "unknown capability 'model_dump'"),
        (Order(), "self.model_config", "unknown state field 'model_config'"),
        (Invoice(), "self.model_post_init(1)", "unknown capability 'model_post_init'"),
        ({"n": 1}, "self.clear()", "unknown capability 'clear'"),
        (None, "self.x", "unknown state field 'x'"),
    ],
)
def test_the_rest_is_not(host, source, cause):
    assert run(host, source) == f"host error: {cause} (line 1, column 1)"


def test_listing_runs_no_property_and_leaves_out_hidden_names():
    bridge = ObjectBridge(Shop(), hidden={"kind", "total"})
    assert sorted(bridge.field_names()) == ["broken", "limit", "orders"]
    assert sorted(bridge.methods()) == ["double", "inherited", "later", "static"]


def test_a_cell_changes_only_its_copy():
    shop = Shop()
    assert run(shop, "o = self.orders; o.o1[0] = 2; [o, self.orders]") == [{"o1": [2]}, {"o1": [1]}]


@pytest.mark.parametrize(
    ("value", "data"),
    [
        ([Order()], [{"color": "red", "due": "2020-01-02", "weight": None}]),
        ({7: Line(2.5)}, {"7": {"price": 2.5}}),
        ((PurePosixPath("a/b"), {10, 9, "x"}, range(2)), ["a/b", [9, 10, "x"], [0, 1]]),
        (2.0**70, 2.0**70),
        (Invoice(lines={"_id": [Line(1)]}, _note=1), {"lines": {"_id": [{"price": 1}]}}),
        (RootModel[tuple[Line, ...]]((Line(1),)), [{"price": 1}]),
        ({"_id": Line(1)}, {"_id": {"price": 1}}),
        ({Color.RED: {datetime.date(2020, 1, 2): None}}, {"red": {"2020-01-02": None}}),
        (datetime.timedelta(seconds=90), "PT1M30S"),
        (ipaddress.ip_address("192.0.2.1"), "192.0.2.1"),
        (HttpUrl("https://example.com/a"), "https://example.com/a"),
    ],
)
def test_models_and_containers_cross_as_data(value, data):
    assert run(SimpleNamespace(value=value), "self.value") == data


def cycle():
    items = []
    items.append(items)
    return items


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (Order(weight=float("inf")), "a number is not finite"),
        (Line(float("nan")), "a number is not finite"),
        ([Shop()], "a Shop is not JSON data"),
        ({(1, 2): 3}, "a tuple cannot be a key"),
        ({Color.RED: float("nan")}, "a number is not finite"),
        (cycle(), "Circular reference"),
    ],
)
def test_what_is_not_data_is_a_host_error(value, cause):
    assert run(SimpleNamespace(value=value), "self.value").startswith(f"host error: {cause}")


class Counted:
    dumps = 0

    def model_dump(self):
        self.dumps += 1
        return self.dumps


def test_a_field_read_in_a_loop_is_converted_once():
    assert run({"rows": [Counted()]}, "for (i in range(100)) { rows = self.rows } rows") == [1]


def test_a_field_is_read_anew_once_the_host_could_have_changed_it():
    class Log:
        def __init__(self):
            self.items = []

        def add(self):
            self.items.append(1)

        @property
        def grown(self):
            self.add()
            return self.items

    log, vm = Log(), CellVM()
    vm.reset(log)
    source = "[self.items, self.add(), self.items, self.grown, self.grown, self.items]"
    assert vm.run(source).value == [[], None, [1], [1, 1], [1, 1, 1], [1, 1, 1]]
    log.items.clear()
    assert vm.run("self.items").value == []
