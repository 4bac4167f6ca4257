from listen.conftest import desktop, programs, sound, x_server  # noqa: F401
