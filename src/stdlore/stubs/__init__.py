"""What typeshed knows about the standard library, by version and platform."""

from stdlore.stubs.symbols import Symbol, Typeshed, typeshed

__all__ = ["Symbol", "Typeshed", "typeshed"]
