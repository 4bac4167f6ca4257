## Help

# Open the help page: things to try, and every phrase.
{user.model} help$: user.model_command("help", model)

# Find out how to do something.
{user.model} search help <user.text>$: user.model_command("search_help", model, text)

# Show the grammar, or the words of one axis, or one prompt.
{user.model} <user.modelQuickHelp>$: user.model_command("quick_help", model, modelQuickHelp)

# Show the grammar with the last recipe.
{user.model} show grammar$: user.model_command("show_grammar", model)

# List a few phrases that fit the moment.
{user.model} what can I say$: user.model_command("what_can_i_say", model)

# Pick a named recipe.
{user.model} patterns$: user.model_command("patterns", model)

# Pick a named recipe for code.
{user.model} coding patterns$: user.model_command("coding_patterns", model)

# Pick a named recipe for prose.
{user.model} writing patterns$: user.model_command("writing_patterns", model)

# Pick a set of axes for one prompt.
{user.model} pattern menu <user.modelAnyPrompt>$: user.model_command("pattern_menu", model, modelAnyPrompt)

# Have the model propose recipes.
{user.model} <user.modelSuggest>$: user.model_command("suggest", model, modelSuggest)

# Show the last proposals again.
{user.model} suggestions$: user.model_command("suggestions", model)
