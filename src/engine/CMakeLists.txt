add_library(ridge_engine_host STATIC host/absent.c)
set(RIDGE_HAS_ENGINE OFF PARENT_SCOPE)
