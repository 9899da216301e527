"""JAX for training: `from weldwise.learn.networks.runtime import jax, jnp, optax`, in training modules only.

Compiled programs are kept on disk, so that a later run with arrays of the same shapes compiles nothing.
"""

import os
import warnings

from platformdirs import user_cache_path

from weldwise.learn.native import importing

with importing("JAX"):
    import jax
    import jax.numpy as jnp
    import optax

__all__ = ["jax", "jnp", "optax"]

# A folder that the user chose through JAX_COMPILATION_CACHE_DIR stands.
if not os.environ.get("JAX_COMPILATION_CACHE_DIR"):
    jax.config.update("jax_compilation_cache_dir", str(user_cache_path("weldwise", appauthor=False) / "jax"))
jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)

# Without a usable cache, training is only slower to start.
warnings.filterwarnings("ignore", "Error (reading|writing) persistent compilation cache")
