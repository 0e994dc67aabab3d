from tests.providers.fixtures import agent, server, test_keyring

__all__ = ["agent", "server", "test_keyring"]
