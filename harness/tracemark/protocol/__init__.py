"""What a backend's author needs: events, jobs, messages, features, requests and replies."""
