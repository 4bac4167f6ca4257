from talon_model.hosts.desktop.screen.card import Surface as Surface
