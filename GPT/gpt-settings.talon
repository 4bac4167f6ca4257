## Setting up

# Open the settings, as a page and as a panel.
{user.model} settings$: user.model_command("settings", model)

# Make a model the default, or choose a provider.
{user.model} use <user.text>$: user.model_command("use_model", model, text)

# Tell which model answers, and where it runs.
{user.model} which model$: user.model_command("which_model", model)

# Pick from the provider's models.
{user.model} list models$: user.model_command("list_models", model)

# Test the API key in the clipboard, and keep it in the system keyring.
{user.model} store key$: user.model_command("store_key", model)

# See whether the model in use answers, and any provider that you are setting up.
{user.model} test connection$: user.model_command("test_connection", model)

# Add a folder of notes: the one in the clipboard, or one that is found.
{user.model} add notes folder$: user.model_command("add_notes_folder", model)

# Stop searching one of your notes folders.
{user.model} remove notes folder$: user.model_command("remove_notes_folder", model)
