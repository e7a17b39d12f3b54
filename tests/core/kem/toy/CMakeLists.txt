# SPDX-License-Identifier: Apache-2.0

ntru_whole_folders(${CMAKE_CURRENT_SOURCE_DIR})
