# Community's rule takes any words after "go to". This has its conditions, and ours. See questions.talon.
app.bundle: vscode
app.bundle: positron
win.file_ext: .qmd
tag: user.model_changes_open
-
go to [<user.text>]: user.model_go_to_change_or_symbol(text or "")
