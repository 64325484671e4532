"""Downloading a backup, and restoring one."""

import shutil
from datetime import date
from functools import partial
from typing import Any

from ratingbook.model.problems import Refused, Stale
from ratingbook.web.backups import Backup, write_full
from ratingbook.web.desk.downloads import download
from ratingbook.web.desk.routes import Answer, Call, desk_page, redirect, shows, takes
from ratingbook.web.render import Page

LARGEST_BACKUP = 256 * 2**20


@shows("/desk/backups")
def backups_page(call: Call, **values: Any) -> Page:
    return desk_page("backups", "Backups", backups=call.site.backups, largest=LARGEST_BACKUP >> 20, **values)


@shows("/desk/backup", offered_on="/desk/backups")
def plain_backup(call: Call) -> Answer:
    return download(f"backup-{date.today()}.ratingbook", call.book.backup)


@shows("/desk/backup/full", offered_on="/desk/backups")
def full_backup(call: Call) -> Answer:
    return download(f"full-backup-{date.today()}.zip", partial(write_full, call.site.book))


@shows("/desk/backups/{name:str}", offered_on="/desk/backups")
def kept_backup(call: Call, name: str) -> Answer:
    path = call.site.backups.find(name)
    return download(path.name, partial(shutil.copyfile, path))


@takes("/desk/restore", largest=LARGEST_BACKUP + 2**16)
def upload_backup(call: Call) -> Answer:
    if not call.form.files:
        return backups_page(call, problems=["choose the file of a backup"])
    *_, content = call.form.files[0]
    return redirect(f"/desk/restore/{call.site.backups.hold_upload(content).name}")


@shows("/desk/restore/{name:str}")
@takes("/desk/restore/{name:str}")
def restore(call: Call, name: str) -> Answer:
    book, folder, is_stale = call.site.book, call.site.backups, False
    try:
        with Backup.opened(folder.find(name)) as backup:
            if call.posted:
                try:
                    backup.restore(book, call.form["what"] == "all", call.who, call.form["last_change"])
                except Stale:
                    is_stale = True
                else:
                    folder.drop_upload(name)
                    return redirect("/desk/backups", restored="yes")
            preview = backup.preview(book, call.who)
            return desk_page("restore", "Restore this backup?", preview=preview, stale=is_stale, is_preview=True)
    except Refused as refusal:
        return backups_page(call, problems=refusal.problems)
