# Talon could take a Cursorless target for free words, and the wrong text would then be edited.
not tag: user.cursorless
-
# Without the ^, the end of anyone's free words could be taken for this: "hunt this data model name".

## Prompts

# Ask for anything in your own words.
^{user.model} <user.text>$: user.model_command("everyday", model, text)
