#!/usr/bin/python3
"""drawn.py xfce|plasma: prints the notifications on screen as JSON, as the toolkit reports them over accessibility."""

import json
import sys

import pyatspi


def box(node):
    return node.queryComponent().getExtents(pyatspi.DESKTOP_COORDS)


def middle(node):
    x, y, width, height = box(node)
    return [x + width // 2, y + height // 2]


def is_showing(node):
    return node is not None and node.getState().contains(pyatspi.STATE_SHOWING)


def below(node, role):
    for child in filter(is_showing, node):
        yield from [child] if child.getRoleName() == role else below(child, role)


def xfce(window):
    title, body = below(window, "label")
    # A paragraph is cut after six rows, and a body that matters has two paragraphs.
    row_height = body.queryText().getCharacterExtents(0, pyatspi.DESKTOP_COORDS)[3]
    return title, body, box(body)[3] > 6.5 * row_height


def plasma(window):
    [notification] = [child for child in window if child.getRoleName() == "notification"]
    [title], [body] = below(notification, "label"), below(notification, "text")
    return title, body, box(body)[3] > box(body.parent)[3]


def describe(window, parts):
    try:
        title, body, is_cut = parts(window)
    except ValueError:
        return None  # Some other window of the program.
    text = body.queryText().getText(0, -1).replace("\u2028", "\n").replace("\u200b", "").rstrip()
    buttons = {button.name: middle(button) for button in below(window, "push button")}
    return {"text": f"{title.name}\n{text}", "is_cut": is_cut, "body": middle(body), "buttons": buttons}


program, parts = {"xfce": ("xfce4-notifyd", xfce), "plasma": ("plasmashell", plasma)}[sys.argv[1]]
[app] = [app for app in pyatspi.Registry.getDesktop(0) if app and app.name == program]
described = (describe(window, parts) for window in app if is_showing(window))
print(json.dumps([notification for notification in described if notification]))
