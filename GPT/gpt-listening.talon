tag: user.model_listening
-
## Under `model listen`

# Ignore everything but the phrase that wakes.
{user.model} sleep$: user.model_command("sleep", model)

# Listen again.
{user.model} wake$: user.model_command("wake", model)

# Put the dictated words at the caret.
{user.model} type <user.text>$: user.model_command("type", model, text)

# Scroll the recap down.
{user.model} scroll down$: user.model_command("scroll_down", model)

# Scroll the recap up.
{user.model} scroll up$: user.model_command("scroll_up", model)

# Go back from the recap to the editor.
{user.model} return$: user.model_command("return", model)

# End a spoken answer.
^stop speaking$: user.model_command("stop_speaking")
