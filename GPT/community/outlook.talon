# Community's rule would accept a meeting while changes are numbered. See questions.talon.
tag: user.model_changes_open
os: windows
app.name: /Outlook/
mode: command
language: en
-
accept: user.model_command("accept_current")
