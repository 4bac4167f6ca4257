from GPT.shared.transaction import *  # noqa: F403
