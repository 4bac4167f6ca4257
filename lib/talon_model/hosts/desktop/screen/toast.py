from talon_model.hosts.desktop.screen.popup import Toast as Toast
