# SPDX-License-Identifier: Apache-2.0

# What a node's sleep and switching off need. checks.cmake includes this.

if(CONFIG_NTRU_NODE_SLEEP AND CONFIG_SOC_SERIES_STM32L0X AND NOT CONFIG_PM)
  message(NOTICE "NTRU: this node does not enter Stop mode; see docs/reference/energy.md.")
endif()

if(CONFIG_NTRU_NODE_OFF_SECONDS GREATER 0)
  dt_nodelabel(partition NODELABEL ntru_partition)
  if(NOT CONFIG_NTRU_PARTITION)
    list(APPEND faults
      "A node that switches off needs ntru_partition: the older partitions would wear out.")
  elseif(DEFINED partition)
    set(memory ${partition})
    unset(block)
    while(NOT DEFINED block AND NOT memory STREQUAL "/")
      get_filename_component(memory ${memory} DIRECTORY)
      dt_prop(block PATH ${memory} PROPERTY write-block-size)
    endwhile()
    # The wear of a boot and a short reading, from docs/reference/flash.md with a tenth to spare.
    dt_nodelabel(vault NODELABEL ntru_secrets_partition)
    set(bytes 124)
    if(DEFINED vault)
      set(bytes 70)
    endif()
    if(block GREATER 4)
      math(EXPR bytes "${bytes} + 3 * (${block} - 4)")
    endif()
    if(CONFIG_NTRU_RANDOM_SEED)
      math(EXPR bytes "${bytes} * 3 / 2")
    endif()
    # Its record of air time is written before it sends, and again as it switches off.
    if(CONFIG_NTRU_NODE_LORA)
      math(EXPR bytes "${bytes} + 144")
    endif()
    # Ten years of seconds, on flash that bears 10,000 erases.
    dt_reg_size(size PATH ${partition})
    math(EXPR least "315576000 / ${CONFIG_NTRU_NODE_OFF_SECONDS} * ${bytes} / 10000")
    if(size LESS least)
      list(APPEND faults "To last ten years with a boot every ${CONFIG_NTRU_NODE_OFF_SECONDS} s, \
ntru_partition must have ${least} bytes.")
    endif()
  endif()
endif()
