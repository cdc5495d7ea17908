"""Turns a bricklayer's controls into orders, and sees to it that only a deliberate act moves."""

import math

from rm_common.geometry import Twist
from rm_common.messages import ArmAction, DriveMode, Jog
from rm_console.controls import Button, Controls, beyond_dead_band
from rm_console.device import Device, Orders
from rm_console.settings import RemoteSettings

_ARM_BUTTONS = {Button[a.name]: a for a in ArmAction if a.name in Button.__members__}


class Operator(Device[RemoteSettings]):
    def _command(self, controls: Controls, pressed: frozenset[Button], now: float) -> Orders:
        settings = self.settings
        switched = self._toggled if self._toggles else controls.held
        mode = DriveMode(
            Button.FIELD_CENTRIC in switched,
            Button.SPIN in controls.held,
            Button.BOOST in controls.held,
            Button.UNGUARDED in controls.held,
        )
        axes = controls.forward, controls.left, controls.turn, controls.lift, controls.jaws
        forward, left, turn, lift, jaws = (beyond_dead_band(a, settings.dead_band) for a in axes)
        driving = any((forward, left, turn, mode.spin))
        # After a lost link, a stop or powering up, the sticks must first return to the centre.
        self._centred_once |= not (driving or lift or jaws)
        if not self._centred_once:
            return self._idle(now)
        share = settings.slow if Button.SLOW in controls.held else 1.0
        speed = share * settings.speed / max(math.hypot(forward, left), 1.0)
        twist = Twist(speed * forward, speed * left, share * settings.yaw_rate * turn)
        took_over = driving and self._lingering(now) is None
        if driving:
            self._last_moved = now
        changed, self._mode = took_over or mode != self._mode, mode
        return Orders(
            twist=twist if driving else self._lingering(now),
            jog=Jog(lift * settings.lift_rate, jaws) if lift or jaws else None,
            mode=mode if changed else None,
            align=Button.ALIGN in pressed,
            took_over=took_over,
            arm=next(
                (action for button, action in _ARM_BUTTONS.items() if button in pressed), None
            ),
        )
