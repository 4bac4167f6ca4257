## Exact edits

# Delete words, `that`, or a part such as `the last sentence`.
{user.model} delete <user.text>$: user.model_command("delete_words", model, text)

# Replace words: say them, `with`, and the new ones.
{user.model} replace <user.text>$: user.model_command("replace_words", model, text)

# Select words, or a part such as `this sentence`.
{user.model} select <user.text>$: user.model_command("select_words", model, text)

# Insert words or a mark `before` or `after` others.
{user.model} insert <user.text>$: user.model_command("insert_words", model, text)

# Move the caret `to`, `before` or `after` words or a part.
{user.model} go <user.text>$: user.model_command("go_to_words", model, text)

# Hear words, a part, `that` or `the popup`.
{user.model} read <user.text>$: user.model_command("read_words", model, text)

# Press a key, such as `enter` or `control s`.
{user.model} press <user.text>$: user.model_command("press_key", model, text)

# End what is being read aloud.
{user.model} stop speaking$: user.model_command("stop_reading", model)
