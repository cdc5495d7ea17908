"""Finds the colour camera among the topics of a bag or of a running system."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from rm_common import topics
from rm_common.camera import Image
from rm_common.errors import InputError

_KINDS = {topic.type: topic for topic in (topics.IMAGE, topics.COMPRESSED_IMAGE)}
_TRANSPORT = "/compressed"
# Such images are read only when they are asked for by name, or when there are no others.
_NO_COLOUR = re.compile(r"depth|infra|disparity|mono|/ir/|debug_image", re.IGNORECASE)


@dataclass(frozen=True)
class Camera:
    images: str
    kind: topics.Topic[tuple[float, Image]]
    info: str | None
    others: tuple[str, ...]  # image topics of other cameras

    @property
    def rectified(self) -> bool:
        return is_rectified(self.images)


def is_rectified(name: str) -> bool:
    """As image_proc and most drivers name them."""
    return "image_rect" in name


def image_topics(types: Mapping[str, str]) -> list[str]:
    """Of the types by topic name, without our own debug image."""
    names = (name for name, kind in types.items() if kind in _KINDS)
    return sorted(name for name in names if topics.DEBUG_IMAGE.name not in name)


def find_camera(
    types: Mapping[str, str], wanted: str | None, how: str, compressed: bool = False
) -> Camera | None:
    """`how` says how to choose one. `compressed` is preferred where a camera has both."""
    offered = image_topics(types)
    if wanted is not None:
        wanted = wanted if wanted in types else "/" + wanted.lstrip("/")
        if types.get(wanted) not in _KINDS:
            raise InputError(
                f"{wanted} holds no images; those that do are {', '.join(offered) or 'none'}"
            )
    elif not offered:
        return None
    fit = [name for name in offered if not _NO_COLOUR.search(name)] or offered
    ours = [name for name in fit if f"/{_plain(name)}".endswith(f"/{topics.IMAGE.name}")]
    fit = [name for name in ours if _plain(name).lstrip("/") == topics.IMAGE.name] or ours or fit
    if wanted is None and len({_space(name) for name in fit}) > 1:
        raise InputError(f"{how} among {', '.join(fit)}")

    def drawbacks(name: str) -> tuple[bool, ...]:
        grey = _plain(name).endswith(("/image", "/image_rect"))  # as image_proc names them
        return grey, is_rectified(name), name.endswith(_TRANSPORT) != compressed

    name = wanted or min(fit, key=drawbacks)
    others = tuple(other for other in offered if _space(other) != _space(name))
    return Camera(name, _KINDS[types[name]], _info(types, name, alone=not others), others)


def _info(types: Mapping[str, str], images: str, alone: bool) -> str | None:
    """It is published beside the images. A lone camera's may lie anywhere."""
    infos = [name for name, kind in types.items() if kind == topics.CAMERA_INFO.type]
    fit = [name for name in infos if _space(name) == _space(images)] or (infos if alone else [])
    usual = [name for name in fit if name.endswith("/camera_info")] or fit
    return usual[0] if len(usual) == 1 else None


def _plain(name: str) -> str:
    return name.removesuffix(_TRANSPORT)


def _space(name: str) -> str:
    return _plain(name).rpartition("/")[0]
