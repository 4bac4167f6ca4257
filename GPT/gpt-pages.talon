## In the browser

# Copy the answer of the recap in view, or else the last one.
{user.model} copy answer$: user.model_command("copy_answer", model)

# Copy the text that it was made from.
{user.model} copy original$: user.model_command("copy_original", model)

# Open one of its sources.
{user.model} open source {user.modelNumber}$: user.model_command("open_source", model, modelNumber)

# Follow a numbered link on a note's page.
{user.model} open link {user.modelNumber}$: user.model_command("open_link", model, modelNumber)

# Find past runs that have these words.
{user.model} search history <user.text>$: user.model_command("search_history", model, text)

# Open a run from the history page.
{user.model} open entry {user.modelNumber}$: user.model_command("open_entry", model, modelNumber)

# Turn the history page to older runs.
{user.model} show older$: user.model_command("show_older", model)
