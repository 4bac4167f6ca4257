## The tour

# Practise dictating, repairing, rewriting and undoing, in a scratch window.
{user.model} tutorial$: user.model_command("tutorial", model)

# Go on to the tour's next step.
{user.model} skip step$: user.model_command("skip_step", model)

# End the tour, or turn it down.
{user.model} skip tutorial$: user.model_command("skip_tutorial", model)

# Check the microphone.
{user.model} can you hear me$: user.model_command("hear_me", model)

# Have `model listen` start whenever you log in.
{user.model} start at login$: user.model_command("start_at_login", model)
