tag: user.model_changes_open
-
## While changes are numbered

# Drop one, before the paste or after it.
^reject [change] <user.modelAnyNumber>$: user.model_command("reject_change", "", modelAnyNumber)

# Take it again.
^accept [change] <user.modelAnyNumber>$: user.model_command("accept_change", "", modelAnyNumber)

# Select the next one in the document.
^next change$: user.model_command("next_change")

# Select the one before.
^previous change$: user.model_command("previous_change")

# Select that one.
^(go to | show [me]) change <user.modelAnyNumber>$: user.model_command("go_to_change", "", modelAnyNumber)

# Hear the selected one, in its sentence.
^read [the | this] change$: user.model_command("read_change")

# Take the selected one, and go on to the next.
^accept [this change | change]$: user.model_command("accept_current")

# Drop the selected one, and go on to the next.
^reject [this change | change]$: user.model_command("reject_current")

# Take every one that you have not rejected.
^accept all [changes]$: user.model_command("accept_all")

# Drop every one.
^reject all [changes]$: user.model_command("reject_all")
