from GPT.shared.page import *  # noqa: F403
