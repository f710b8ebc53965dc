"""Models as ZIP files, out and in. One that comes in is trusted in nothing."""

import lzma
import re
import shutil
import stat
import tempfile
import zipfile
import zlib
from pathlib import Path, PurePosixPath
from typing import IO

from django.conf import settings

from sayso.errors import SaysoError
from sayso.server import limits
from sayso.server.errors import Conflict, TooLarge, is_full_disk
from sayso.server.workspace.models import Project, Version
from sayso.server.workspace.projects import projects
from sayso.server.workspace.versions import loading, versions
from sayso.server.workspace.versions.training import new_model_folder

MAX_MEMBERS = 100
_FILE_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}")
# What zipfile raises for a damaged, encrypted or unusually compressed archive.
_UNREADABLE = (
    zipfile.BadZipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
    OverflowError,
)


def archive_name(version: Version) -> str:
    return f"{version.project.name}-{version.number}.zip"


def archive_of(version: Version) -> IO[bytes]:
    """A temporary file for a FileResponse. Unzipped, it is a folder for `sayso predict`."""
    loading.require_trained(version)
    file = tempfile.TemporaryFile(dir=settings.HOME / "tmp")  # noqa: SIM115 (the response closes it)
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive:
        for path in sorted(version.path.iterdir()):
            archive.write(path, path.name)
    file.seek(0)
    return file


def import_archive(project: Project, file: IO[bytes]) -> Version:
    with tempfile.TemporaryDirectory(dir=settings.HOME / "tmp") as unpacked:
        try:
            _unpack(file, Path(unpacked))
        except _UNREADABLE as error:
            if is_full_disk(error):
                raise
            message = "The file is not a whole ZIP archive. Zip the model's folder and send that."
            raise SaysoError("not-a-zip", message) from error
        try:
            return import_folder(project, Path(unpacked))
        except SaysoError as error:
            raise type(error)(error.code, "{problem}", problem=str(error).replace(unpacked, "the archive")) from None


def import_folder(project: Project, source: Path, *, any_task: bool = False) -> Version:
    """Add a copy of a model folder as the next version."""
    from sayso.model.model import load_model

    model = load_model(source)
    folder = new_model_folder()
    try:
        model.save(folder)
        with projects.locked(project):
            if project.task not in ("", model.schema.task) and not any_task:
                message = "That model is {found}, and {name} is {task}."
                raise Conflict("other-task", message, found=model.schema.task, name=project.name, task=project.task)
            version = versions.new_version(project, model.schema.task, imported=True)
            versions.publish(version, model, folder)
    except (SaysoError, OSError):
        shutil.rmtree(folder, ignore_errors=True)
        raise
    return version


def _unpack(file: IO[bytes], folder: Path) -> None:
    with zipfile.ZipFile(file) as archive:
        if len(archive.infolist()) > MAX_MEMBERS:
            message = "The archive holds more than {limit} files, so it is not one model's folder."
            raise TooLarge("archive-too-large", message, limit=MAX_MEMBERS)
        members = [member for member in archive.infolist() if not _is_clutter(member)]
        # zipfile stops reading a member at its stated size, so the statement can be relied on.
        if sum(member.file_size for member in members) > limits.MAX_ARCHIVE_BYTES:
            message = "The archive unpacks to more than {limit} GB."
            raise TooLarge("archive-too-large", message, limit=limits.MAX_ARCHIVE_BYTES // 2**30)
        for member, name in zip(members, _flat_names(members), strict=True):
            with archive.open(member) as source, (folder / name).open("xb") as copy:
                shutil.copyfileobj(source, copy)


def _is_clutter(member: zipfile.ZipInfo) -> bool:
    """Folders' own entries, and what macOS adds when it zips one."""
    name = member.filename
    return name.endswith(("/", ".DS_Store")) or name.startswith("__MACOSX/")


def _flat_names(members: list[zipfile.ZipInfo]) -> list[str]:
    paths = [PurePosixPath(member.filename) for member in members]
    for member, path in zip(members, paths, strict=True):
        plain = stat.S_IFMT(member.external_attr >> 16) in (0, stat.S_IFREG)
        inside = len(path.parts) <= 2 and not path.is_absolute() and ".." not in path.parts
        if not (plain and inside and _FILE_NAME.fullmatch(path.name) and path.parent == paths[0].parent):
            message = "The archive holds {name}. A model is one folder of plain files."
            raise SaysoError("bad-archive", message, name=repr(member.filename[:100]))
    names = [path.name for path in paths]
    if len({name.lower() for name in names}) < len(names):
        message = "The archive holds two files of one name. A model is one folder of plain files."
        raise SaysoError("bad-archive", message)
    return names
