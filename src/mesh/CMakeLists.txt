terrabake_module(mesh terrabake_core TBB::tbb hwy::hwy meshoptimizer::meshoptimizer)
