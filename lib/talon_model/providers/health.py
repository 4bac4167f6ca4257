from talon_model.providers.discovery import findings as findings
