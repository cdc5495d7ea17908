"""A node's actions as ROS action servers."""

from functools import partial
from typing import Any

from rclpy.action import ActionServer, CancelResponse
from rclpy.task import Future

from rm_common.actions import Action, Goal, Request
from rm_common.errors import InputError
from rm_common.messages import Outcome
from rm_common.ros import records
from rm_common.ros.convert import Context
from rm_common.runtime.component import Listener

POLL_PERIOD = 0.04  # s
_POLLS_PER_FEEDBACK = 5


class GoalServer:
    """ROS has no place for the reason of a rejection. So every goal is accepted, and one that
    the component refuses is aborted at once, with the reason in its result.
    """

    def __init__(self, node: Any, context: Context) -> None:
        self._node, self._context, self._polls = node, context, 0
        self._open: dict[Future, tuple[Any, Any, Goal[Any]]] = {}  # its type, handle and goal

    def offer(self, action: Action[Request], kind: Any, accept: Listener[Goal[Request]]) -> None:
        run = partial(self._execute, action, kind, accept)
        ActionServer(
            self._node, kind, action.name, run, cancel_callback=lambda _: CancelResponse.ACCEPT
        )

    def poll(self) -> None:
        """Call every `POLL_PERIOD`. Feedback also tells a client that this node is alive."""
        self._polls += 1
        for ended, (kind, handle, goal) in list(self._open.items()):
            goal.cancelling |= handle.is_cancel_requested
            if not goal.running:
                del self._open[ended]
                ended.set_result(None)
                self._node.executor.wake()
            elif goal.feedback is not None and self._polls % _POLLS_PER_FEEDBACK == 0:
                records.write(feedback := kind.Feedback(), goal.feedback, self._context)
                handle.publish_feedback(feedback)

    async def _execute(
        self, action: Action[Any], kind: Any, accept: Listener[Goal[Any]], handle: Any
    ) -> Any:
        try:
            goal = Goal(records.read(action.request, handle.request))
        except InputError as error:
            goal = Goal(None, Outcome.REFUSED, str(error))
        else:
            accept(goal)
            self._open[ended := Future()] = kind, handle, goal
            await ended
        if goal.outcome is Outcome.SUCCEEDED:
            handle.succeed()
        elif goal.outcome is Outcome.CANCELLED and handle.is_cancel_requested:
            handle.canceled()
        else:
            handle.abort()
        return kind.Result(outcome=goal.outcome.value, reason=goal.reason)
