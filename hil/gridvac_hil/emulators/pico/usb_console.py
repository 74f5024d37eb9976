"""The computer's end of the chip's USB serial port."""

from rp2040py.peripherals.usb import RPUSBController
from rp2040py.usb.cdc import USBCDC

_PACKET_US = 50  # 64 bytes and their handshake, at USB's 12 Mbit/s


class UsbConsole:
    """It gives the chip a packet only when it has data, so an idle port never wakes the chip."""

    def __init__(self, controller: RPUSBController) -> None:
        self.is_up = False
        self.from_chip = bytearray()
        self._to_chip = bytearray()
        self._controller = controller
        self._open_read: tuple[int, int] | None = None  # its endpoint, and its size in bytes
        host = USBCDC(controller)  # it enumerates the device, and raises DTR
        host.on_serial_data = self.from_chip.extend
        host.on_device_connected = self._connected
        controller.on_endpoint_read = self._read_opened

    def send(self, data: bytes) -> None:
        self._to_chip += data
        self._deliver()

    def disconnect(self) -> None:
        self.is_up = False
        self._open_read = None
        self._to_chip.clear()

    def _connected(self) -> None:
        self.is_up = True
        self._deliver()

    def _read_opened(self, endpoint: int, size: int) -> None:
        if endpoint:  # endpoint 0 is for control
            self._open_read = (endpoint, size)
            self._deliver()

    def _deliver(self) -> None:
        if self.is_up and self._open_read and self._to_chip:
            endpoint, size = self._open_read
            self._open_read = None
            self._controller.endpoint_read_done(endpoint, self._to_chip[:size], _PACKET_US)
            del self._to_chip[:size]
