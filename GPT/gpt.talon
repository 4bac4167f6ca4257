# The comment right above a rule is its line in `model help` and in docs/commands.md.
# A body is always user.model_command(name of the command, model word, what the rule captured).

## Prompts

# Run a prompt.
{user.model} <user.modelRecipe>$: user.model_command("run", model, modelRecipe)

# Run a prompt, source first. With axes alone, the model infers the task.
{user.model} <user.modelSourceFirst>$: user.model_command("run_source_first", model, modelSourceFirst)

# Dictate an instruction, a question, or a shell command or query to confirm.
{user.model} <user.modelDictated>$: user.model_command("request", model, modelDictated)

# Dictate an instruction, source first.
{user.model} <user.modelDictatedLast>$: user.model_command("request_source_first", model, modelDictatedLast)

# Wait for the instruction, so that a pause does no harm.
{user.model} <user.modelUnfinished>$: user.model_command("await_request", model, modelUnfinished)

# Have the model ask about a request before it is sent. Alone, it starts another round of questions.
{user.model} <user.modelClarify>$: user.model_command("clarify", model, modelClarify)

# Pick the model that asks this thread's clarifying questions.
{user.model} clarify with <user.modelChosen>$: user.model_command("set_clarify_model", model, modelChosen)

# Use the clipboard as the instruction.
{user.model} <user.modelApplyClip>$: user.model_command("apply_clip", model, modelApplyClip)

# Correct the last dictation, given a hint.
{user.model} <user.modelThatWas>$: user.model_command("that_was", model, modelThatWas)

# Move text, with no model call.
{user.model} <user.modelMove>$: user.model_command("move", model, modelMove)

## Again and undo

# Rerun on the saved text, with any changes that you name. A source takes new text.
{user.model} <user.modelAgain>$: user.model_command("again", model, modelAgain)

# Replace a misheard instruction, on the saved text.
{user.model} [no] I meant <user.text>$: user.model_command("i_meant", model, text)

# Send the last request again as it was.
{user.model} <user.modelReplay>$: user.model_command("replay", model, modelReplay)

# Stop every request in flight.
{user.model} cancel$: user.model_command("cancel", model)

# Put back what the last paste replaced.
{user.model} (undo | scratch that)$: user.model_command("undo", model)

# Make the edit that was undone again.
{user.model} redo$: user.model_command("redo", model)

# Select the last pasted answer.
{user.model} take response: user.model_command("take_response", model)

## The last run

# Tell how the model read the last request.
{user.model} last meta$: user.model_command("last_meta", model)

# Tell the last recipe.
{user.model} last recipe$: user.model_command("last_recipe", model)

# Number what the last edit changed.
{user.model} show changes$: user.model_command("show_changes", model)

# Show exactly what was sent.
{user.model} show request$: user.model_command("show_request", model)

# Ask the model why it answered as it did.
{user.model} <user.modelAnalyze>$: user.model_command("analyze", model, modelAnalyze)

# Turn the last instruction or recipe into a command.
{user.model} save that as <user.text>$: user.model_command("save_as", model, text)

## Standing defaults

# Give an axis a standing default.
{user.model} set <user.modelStanding>$: user.model_command("set_axis", model, modelStanding)

# Drop an axis's standing default.
{user.model} reset {user.modelAxis}$: user.model_command("reset_axis", model, modelAxis)

# Set the persona: voice, audience, purpose and tone.
{user.model} write <user.modelPersona>$: user.model_command("set_persona", model, modelPersona)

# Drop the persona and every standing default.
{user.model} reset writing$: user.model_command("reset_writing", model)

# Add a preference for every request that writes prose.
{user.model} always <user.text>$: user.model_command("always", model, text)

# List your preferences.
{user.model} show preferences$: user.model_command("show_preferences", model)

# Drop a preference.
{user.model} drop preference <user.text>$: user.model_command("drop_preference", model, text)

# List your own commands.
{user.model} show commands$: user.model_command("show_commands", model)

# Drop a command that you saved by voice.
{user.model} drop command <user.text>$: user.model_command("drop_command", model, text)

# Log each command in the engine's log.
{user.model} start debug: user.model_command("start_debug", model)

# Log only faults.
{user.model} stop debug: user.model_command("stop_debug", model)
