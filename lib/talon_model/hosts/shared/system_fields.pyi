from GPT.shared.system_fields import *  # noqa: F403
