"""The store's light beam on a GPIO line."""

import periphery

from rm_common.errors import InputError


class GpioBeam:
    def __init__(self, chip: str, line: int, active_low: bool, bias: str) -> None:
        """Most receivers only pull the line low, so without a pull-up it would float."""
        try:
            self._line = periphery.GPIO(
                chip, line, "in", bias=bias, inverted=active_low, label="rm_robot beam"
            )
        except periphery.GPIOError as error:
            raise InputError(
                f"cannot read the beam on {chip} line {line}: {error.strerror}"
            ) from None

    def broken(self) -> bool | None:
        """None if the line cannot be read."""
        try:
            return bool(self._line.read())
        except periphery.GPIOError:
            return None

    def close(self) -> None:
        self._line.close()
