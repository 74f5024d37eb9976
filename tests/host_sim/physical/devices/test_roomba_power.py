"""The emulated Roomba's sleep, BRC pin and charging."""

import pytest

from robots_on_pins import RoombaOnPins


def test_it_sleeps_until_brc_wakes_it_and_again_after_five_idle_minutes():
    create = RoombaOnPins(128, 142, 35, starts_asleep=True)
    assert create.listen(1000) == b""
    create.pulse_brc()
    create.advance(300)
    assert not create.awake
    assert b"Roomba" in create.listen(200)
    create.send(128)
    create.advance(290_000)
    create.pulse_brc()
    create.advance(290_000)
    assert create.awake
    create.advance(20_000)
    assert not create.awake


@pytest.mark.parametrize(("opcode", "awake"), [(128, False), (132, True)])
def test_some_robots_sleep_on_the_dock_despite_brc_but_never_in_full(opcode, awake):
    create = RoombaOnPins(128, opcode, at=None, sleeps_on_dock=True)
    create.advance(50_000)
    create.pulse_brc()
    create.advance(20_000)
    assert create.awake == awake


def test_three_brc_pulses_select_19200_baud():
    create = RoombaOnPins(starts_asleep=True)
    create.pulse_brc()
    create.advance(2600)
    for _ in range(3):
        create.pulse_brc()
        create.advance(100)
    create.world.uart_write(0, 19200, bytes([128, 142, 35]))
    assert create.listen(15, 19200) == b"\x01"


def test_it_charges_in_passive_and_says_so_but_drains_in_full():
    create = RoombaOnPins(128, at=None, charge=0.5)
    assert create.listen(10_500).count(b"bat:") == 10
    assert (create.read(21), create.read(34)) == (2, 2)
    charged_mah = create.world.charge_mah
    assert charged_mah > 1300
    create.send(132)
    assert create.listen(10_000) == b""
    assert (create.read(21), create.read(23, "h")) == (0, -111)
    assert create.world.charge_mah < charged_mah
