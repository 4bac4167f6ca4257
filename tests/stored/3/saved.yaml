preferences:
- use British spelling
