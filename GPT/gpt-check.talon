## Help

# Try editing on a scratch page, under Talon or on the desktop, and write a report.
{user.model} check (talon | desktop)$: user.model_command("check_talon", model)
