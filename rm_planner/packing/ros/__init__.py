"""The nodes that pack on several computers."""
