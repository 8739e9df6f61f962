# ridge_engine_host is what the command links; ridge-engine is the loader, with the engine in it.
set(has_engine OFF)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64" AND NOT RIDGE_SANITIZE)
    find_library(ZYDIS_LIBRARY Zydis)
    # Zydis 3 has no such header.
    find_path(ZYDIS_INCLUDE_DIR Zydis/Encoder.h)
    if(ZYDIS_LIBRARY AND ZYDIS_INCLUDE_DIR)
        set(has_engine ON)
    else()
        message(WARNING "Zydis 4 (libzydis-dev) was not found: building without the engine")
    endif()
endif()
set(RIDGE_HAS_ENGINE ${has_engine} PARENT_SCOPE)

if(NOT has_engine)
    add_library(ridge_engine_host STATIC host/absent.c)
    return()
endif()

set(shared_sources
    launch/elf_file.c launch/launch.c
    ledger/ledger.c ledger/tally.c ledger/usage.c
    sys/chars.c sys/user.c)

add_executable(ridge-engine ${shared_sources}
    loader/identity.c loader/image.c loader/link.c loader/main.c loader/start.S loader/strings.c
    runtime/abandon.c runtime/lock_all.c
    runtime/clone.c runtime/dispatch.c runtime/exec.c runtime/exit.c runtime/isolate.c
    runtime/mappings.c runtime/regions.c runtime/self_exe.c runtime/signal_actions.c
    runtime/signal_catch.c runtime/signal_frame.c runtime/signal_stack.c runtime/switch.S
    runtime/syscalls.c runtime/thread.c
    translate/branch.c translate/builder.c translate/cache.c translate/counter.c translate/decode.c
    translate/emit.c translate/flops.c translate/guard.c translate/mix.c translate/operand.c
    translate/recover.c translate/scan.c translate/translate.c)
target_include_directories(ridge-engine SYSTEM PRIVATE ${ZYDIS_INCLUDE_DIR})
# The program's vector registers and fs base stay loaded while this code runs, and it has no libc.
# It reads frames, stacks and code as whatever type it needs.
target_compile_options(ridge-engine PRIVATE
    -ffreestanding -mgeneral-regs-only -fno-stack-protector -fcf-protection=none -U_FORTIFY_SOURCE
    -fPIE -fno-strict-aliasing -O2)
target_link_options(ridge-engine PRIVATE -nostdlib -static-pie)
set_target_properties(ridge-engine PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/lib/ridge)
install(TARGETS ridge-engine DESTINATION lib/ridge)

add_library(ridge_engine_host STATIC ${shared_sources} host/gap.c host/read.c host/run.c)
target_include_directories(ridge_engine_host SYSTEM PRIVATE ${ZYDIS_INCLUDE_DIR})
target_link_libraries(ridge_engine_host PUBLIC ${ZYDIS_LIBRARY} ${CMAKE_DL_LIBS})
set_target_properties(ridge_engine_host PROPERTIES POSITION_INDEPENDENT_CODE ON)
add_dependencies(ridge_engine_host ridge-engine)
