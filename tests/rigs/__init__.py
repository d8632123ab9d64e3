# SPDX-License-Identifier: MIT
"""Real servers for tests: each is fetched once, started on loopback and stopped afterwards."""
