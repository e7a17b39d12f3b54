# SPDX-License-Identifier: Apache-2.0

from tests.support.host import Build

BUILDS = {"host": Build(folders=("energy",))}
