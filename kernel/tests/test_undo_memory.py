"""Undo holds little memory, and holds nothing that changes what the user's code does."""

import gc
import tracemalloc

import pytest
from kernel.undo import memory
from kernel.undo.disk import DISK

MEGABYTE = 1 << 20
# Each takes 4 MiB.
VALUES = {
    "array": ("np.arange(1 << 19)", "x = x + 1", "x[0]"),
    "array in place": ("np.arange(1 << 19)", "x += 1", "x[0]"),
    "frame": ("pd.DataFrame({'a': np.arange(1 << 19)})", "x = x + 1", "x.a[0]"),
    "frame in place": ("pd.DataFrame({'a': np.arange(1 << 19)})", "x.iloc[0, 0] += 1", "x.a[0]"),
    "long strings": (
        "[str(n) * (1 << 20) for n in range(4)]",
        "x = [s + '.' for s in x]",
        "len(x[0])",
    ),
    "string": ("'a' * (4 << 20)", "x += '.'", "len(x)"),
    "in a dict": ("{'a': np.arange(1 << 19)}", "x['a'] = x['a'] + 1", "x['a'][0]"),
    "in an object": ("Box(np.arange(1 << 19))", "x = Box(x.a + 1)", "x.a[0]"),
}


@pytest.fixture
def held(session, monkeypatch):
    """Gives the MiB that have been allocated since the test began and are not yet freed."""
    monkeypatch.setattr("kernel.undo.retention.RESTING_BYTES", MEGABYTE)
    monkeypatch.setattr("kernel.undo.saving.SMALL_BYTES", MEGABYTE)
    session.user("class Box:\n    def __init__(self, a): self.a = a")
    session.agent("n = 0")
    session.steps = []
    tracemalloc.start()
    yield lambda: tracemalloc.get_traced_memory()[0] / MEGABYTE
    tracemalloc.stop()


@pytest.mark.parametrize("headroom", [1 << 40, 8 * MEGABYTE], ids=["plenty", "short"])
@pytest.mark.parametrize(("make", "code", "probe"), VALUES.values(), ids=VALUES)
def test_old_values_leave_memory_and_come_back(
    session, held, monkeypatch, headroom, make, code, probe
):
    monkeypatch.setattr(memory, "headroom", lambda: headroom)
    session.user(f"x = {make}")
    before = session[probe]
    for _ in range(3):
        session.agent(code)
    assert held() < 6
    outcome = session.undo()
    assert (outcome["restored"], outcome["lost"], outcome["conflicts"]) == (["x"], [], [])
    assert session[probe] == before
    session.user("del x")
    assert held() < 2


def test_with_memory_short_a_step_frees_what_it_deletes(session, held, monkeypatch):
    monkeypatch.setattr(memory, "headroom", lambda: 8 * MEGABYTE)
    session.user("x = np.ones(1 << 19); y = pd.DataFrame(np.ones(1 << 19)); z = ['a' * (4 << 20)]")
    session.namespace["held"] = held
    session.agent("del x, y, z\nduring = held()")
    assert session["during"] < 2
    assert session.undo()["restored"] == ["x", "y", "z"]


def test_reading_an_array_makes_no_copy_in_memory(session, held):
    session.user("X = np.random.default_rng(0).random(1 << 21)")
    gc.collect()
    stored = DISK.used
    session.agent("print(X.shape, len(X))")
    assert DISK.used == stored
    session.agent("X.mean()")
    assert tracemalloc.get_traced_memory()[1] < 19 * MEGABYTE


def test_the_oldest_steps_make_room_on_the_disk(session):
    gc.collect()
    session.memory = MEGABYTE // 2 + DISK.used // 8
    session.user("x = np.arange(1 << 17) / 7; n = 0")
    for _ in range(12):
        session.agent("x = x + 1; n += 1")
    assert DISK.used <= 8 * session.memory
    planned = session.plan()
    assert (planned["lost"], planned["restored"]) == ([{"name": "x", "reason": "evicted"}], ["n"])
    session.steps = session.steps[-2:]
    assert session.undo()["lost"] == []
    assert session["x[0]"] == 10


def test_a_full_disk_costs_the_undo_and_not_the_step(session, monkeypatch):
    def fail(_):
        raise OSError("No space left on device")

    monkeypatch.setattr(DISK, "write", fail)
    monkeypatch.setattr(memory, "headroom", lambda: MEGABYTE)
    session.user("x = np.ones(1 << 17)")
    session.agent("x += 1")
    assert session["x[0]"] == 2
    assert session.undo()["lost"] == [{"name": "x", "reason": "too-large"}]


@pytest.mark.parametrize("session", ["small", "large", "short"], indirect=True)
@pytest.mark.parametrize(
    ("make", "source"),
    [
        ("np.memmap('m', float, 'w+', shape=(4, 2))", "np.fromfile('m')"),
        ("box.setdefault('a', np.zeros((4, 2)))", "box['a']"),
    ],
)
def test_a_frame_keeps_writing_to_the_memory_that_it_was_built_on(session, make, source):
    session.user(f"box = {{}}; df = pd.DataFrame({make}, copy=False)")
    session.agent("n = 1")
    session.user("df.iloc[0, 0] = 1")
    session.agent("df.iloc[1, 0] = 2")
    assert session[f"{source}.sum()"] == 3
    session.undo()
    assert session[f"{source}.sum()"] == 1
    session.user("df.iloc[2, 0] = 4")
    assert session[f"{source}.sum()"] == 5


@pytest.mark.parametrize(
    ("groups", "files"),
    [
        (
            "0::/pod/kernel",
            {
                "pod/kernel/memory.max": "max",
                "pod/memory.max": "900",
                "pod/memory.current": "700",
                "pod/memory.stat": "anon 600\ninactive_file 100",
            },
        ),
        (
            "4:memory:/not/mounted/here\n3:cpu:/",
            {
                "memory/memory.limit_in_bytes": "900",
                "memory/memory.usage_in_bytes": "700",
                "memory/memory.stat": "total_inactive_file 100",
            },
        ),
    ],
)
def test_the_limit_of_a_control_group_counts(tmp_path, monkeypatch, groups, files):
    for name, text in {**files, "own": groups}.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(memory, "_CGROUPS", tmp_path)
    monkeypatch.setattr(memory, "_OWN_CGROUPS", tmp_path / "own")
    assert memory.headroom() == 300


def test_the_limit_that_jupyterhub_announces_counts(monkeypatch):
    assert memory.headroom() > 0
    monkeypatch.setenv("MEM_LIMIT", str(MEGABYTE))
    assert memory.headroom() == 0
