"""The names in a replay. All lie under `replay/`, where no running robot listens."""

from collections.abc import Collection, Sequence

from rm_common import topics
from rm_common.runtime.component import Spec

# The topics that nodes use whatever their namespace.
GLOBAL_TOPICS = ("/tf", "/tf_static", "/clock", "/diagnostics")


class ReplayNames:
    """`namespace` is the one that the bag was recorded in, without its outer slashes."""

    def __init__(self, namespace: str) -> None:
        self._robot = f"/{namespace}/" if namespace else "/"
        self.namespace = f"{self._robot}replay".lstrip("/")
        self.remappings = [(name, f"/{self.namespace}{name}") for name in GLOBAL_TOPICS]

    def played(self, topic: str, computed: Collection[str]) -> str:
        """The name to play a topic under. The replay's own nodes publish those in `computed`."""
        if topic in GLOBAL_TOPICS:
            name = topic.lstrip("/")
        elif topic.startswith(self._robot):
            name = topic.removeprefix(self._robot)
        else:
            name = f"outside{topic}"
        return f"/{self.namespace}/{'recorded/' if name in computed else ''}{name}"


def computed_topics(specs: Sequence[Spec], running: Sequence[Spec]) -> set[str]:
    """Those that only the running components publish, and that none needs from the bag."""
    made = {t for spec in running for t in spec.outputs if t not in (*spec.inputs, spec.can)}
    played = {topic for spec in specs if spec not in running for topic in spec.outputs}
    own = (*(made - played), topics.DESCRIPTION, topics.PARAMETERS)
    return {"diagnostics", *(topic.name.lstrip("/") for topic in own)}
