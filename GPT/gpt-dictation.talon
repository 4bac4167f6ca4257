tag: user.model_dictating
-
## While `model listen` takes dictation

# End it.
^stop dictating$: user.model_command("stop_dictating")

# Take back the last phrase.
^scratch that$: user.model_command("scratch_that")

# Write down the last phrase, which was taken for a command.
^(type | write) that instead$: user.model_command("as_text")

# Replace the words that resemble these, or offer other spellings of them.
^correct <user.text>$: user.model_command("correct", "", text)
