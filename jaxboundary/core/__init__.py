"""Pure JAX: no I/O, no scaling, no global state. Everything works under jit, vmap and grad."""
