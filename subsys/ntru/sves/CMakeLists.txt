# SPDX-License-Identifier: Apache-2.0

if(CONFIG_NTRU_VARIANT_PRODUCT_FORM AND CONFIG_NTRU_NEEDS_ORDINARY_FORM)
  message(FATAL_ERROR
    "NTRU: the product-form variant runs only sets whose secrets are in product form, such as "
    "EES743EP1, but an ordinary set is linked. Link only sets whose prompt in Kconfig says "
    "'product form', or choose CONFIG_NTRU_VARIANT_CONSTANT_TIME, which runs every set.")
endif()

if((CONFIG_NTRU_VARIANT_STANDARD OR CONFIG_NTRU_VARIANT_PATTERN) AND CONFIG_NTRU_NEEDS_PRODUCT_FORM)
  message(FATAL_ERROR
    "NTRU: the standard and pattern variants run only the ordinary sets, but a product-form set "
    "is linked, such as the default EES743EP1. Link only ordinary sets, as with "
    "CONFIG_NTRU_SET_EES761EP1, or choose CONFIG_NTRU_VARIANT_CONSTANT_TIME, which runs every set.")
endif()

if(NOT CONFIG_NTRU_VARIANT_CONSTANT_TIME)
  message(WARNING
    "NTRU: this variant is not constant time. Its timing can reveal keys and messages. For a "
    "product, choose CONFIG_NTRU_VARIANT_CONSTANT_TIME.")
endif()

ntru_whole_folders(${CMAKE_CURRENT_SOURCE_DIR})
