terrabake_module(core fmt::fmt glm::glm)
