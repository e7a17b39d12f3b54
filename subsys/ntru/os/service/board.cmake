# SPDX-License-Identifier: Apache-2.0

# What a service does about a board that was not made for it.

if(CONFIG_NTRU_NODE_TAKES_CONSOLE)
  message(NOTICE "NTRU: ntru,link-uart is the console too, so this node prints nothing there.")
  zephyr_library_sources(silent_console.c)
endif()

if(CONFIG_NTRU_SECOND_MAIN_STACK)
  message(NOTICE "NTRU: the main stack is too small, so the service gets a second one. To save "
    "${CONFIG_MAIN_STACK_SIZE} bytes, set CONFIG_MAIN_STACK_SIZE=${CONFIG_NTRU_STACK_SIZE}.")
  zephyr_library_sources(main_stack.c)
  if(NOT CONFIG_NTRU_NODE_THREAD)
    zephyr_link_libraries(-Wl,--wrap=main)
  endif()
endif()
