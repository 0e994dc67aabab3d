"""A persona's picture: showing it, choosing another, and drawing a first one."""

import posixpath
from functools import lru_cache
from pathlib import Path

from PySide6.QtCore import QBuffer, QByteArray, QRect, QSize, Qt, Signal
from PySide6.QtGui import QFont, QImage, QImageReader, QImageWriter, QPainter, QPainterPath, QPaintEvent

from workbench.editing.workspace_paths import spare_name
from workbench.errors import FileError
from workbench.files.write_plan import Write, carry_out
from workbench.gui import theme
from workbench.gui.core.window_model import Model
from workbench.gui.widgets.buttons import Button
from workbench.gui.widgets.dialogs import choose_file
from workbench.hosts.homes import slug
from workbench.i18n import tr
from workbench.personas.summaries import picture_named

# What WorkBuddy asks of an avatar. No other host is stricter.
_SIDE, _MOST_BYTES = 512, 500_000
_SHOWN_SIDE = 128
_MOST_PIXELS = 8192**2


class AvatarButton(Button):
    """`picked(name)` follows the writing of a new picture. Names are relative to `folder`."""

    picked = Signal(str)

    def __init__(self, model: Model, folder: str) -> None:
        super().__init__("", self._choose)
        self._model, self._folder = model, folder
        self._name = ""
        self.picture = b""
        self.setAccessibleName(tr("Avatar"))
        self.setToolTip(tr("Choose a picture"))
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFixedSize(52, 52)

    def show_picture(self, name: object) -> None:
        self._name = name if isinstance(name, str) else ""
        self.picture = picture_named(self._model.tree(), self._folder, self._name)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
            area = self.rect().adjusted(2, 2, -2, -2)
            if not draw_picture(painter, area, self.picture):
                theme.icon("personas").paint(painter, area.adjusted(12, 12, -12, -12))
            painter.setPen(theme.colour("accent" if self.hasFocus() or self.underMouse() else "border"))
            painter.drawEllipse(area)

    def _choose(self) -> None:
        kinds = tr("Pictures") + " (*.png *.jpg *.jpeg *.webp *.gif *.bmp)"
        choose_file(self.window(), tr("Choose a picture"), Path.home(), self._take, kinds)

    def _take(self, source: Path) -> None:
        """The old picture stays, so that Undo brings it back."""
        model = self._model
        with model.reporting():
            image = _square(QImageReader(str(source)), _SIDE)
            if image.isNull():
                cause = tr("This file isn't a picture that can be read.")
                raise FileError(cause, tr("Choose a PNG or JPG file."), file=str(source))
            path = posixpath.join(self._folder, "avatars", slug(source.stem, "avatar", ascii_only=True) + ".png")
            path = spare_name(model.disk, path, "new") if (model.folder / path).exists() else path
            carry_out(model.disk, tr("Add {name}", name=path), [Write(path, _png(image))])
            model.documents.refresh([path])
            self.picked.emit(posixpath.relpath(path, self._folder or "."))


def draw_picture(painter: QPainter, area: QRect, data: bytes) -> bool:
    """As a disc. False if the data is no picture."""
    if not data or (image := _thumbnail(data)).isNull():
        return False
    disc = QPainterPath()
    disc.addEllipse(area.toRectF())
    painter.save()
    painter.setClipPath(disc, Qt.ClipOperation.IntersectClip)
    painter.drawImage(area, image)
    painter.restore()
    return True


def initial_of(name: str) -> str:
    return next((character for character in name if character.isalnum()), "?").upper()


def first_picture(name: str) -> bytes:
    """The name's initial on a plain ground, as a PNG."""
    image, font = QImage(_SIDE, _SIDE, QImage.Format.Format_RGB32), QFont()
    image.fill(theme.layer_colour(sum(map(ord, name))))
    font.setPixelSize(_SIDE // 2)
    with QPainter(image) as painter:
        painter.setFont(font)
        painter.setPen(Qt.GlobalColor.white)
        painter.drawText(image.rect(), Qt.AlignmentFlag.AlignCenter, initial_of(name))
    return _png(image)


@lru_cache(maxsize=256)
def _thumbnail(data: bytes) -> QImage:
    buffer = QBuffer()
    buffer.setData(QByteArray(data))
    return _square(QImageReader(buffer), _SHOWN_SIDE)


def _square(reader: QImageReader, wanted: int) -> QImage:
    """The square in the middle of a picture. One that can't be read gives a null image."""
    reader.setDecideFormatFromContent(True)
    reader.setAutoTransform(True)
    size = reader.size()
    if size.isEmpty() or size.width() * size.height() > _MOST_PIXELS:
        return QImage()
    side = min(size.width(), size.height())
    reader.setClipRect(QRect((size.width() - side) // 2, (size.height() - side) // 2, side, side))
    reader.setScaledSize(QSize(wanted, wanted))
    return reader.read()


def _png(image: QImage) -> bytes:
    """A photograph that would be too large gets 256 colours."""
    for each in (image, image.convertToFormat(QImage.Format.Format_Indexed8)):
        buffer = QBuffer()
        QImageWriter(buffer, b"png").write(each)
        if buffer.size() <= _MOST_BYTES:
            break
    return bytes(buffer.data().data())
