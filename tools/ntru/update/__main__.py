# SPDX-License-Identifier: Apache-2.0
"""`./run update` is `ntru update`."""

import sys

from ntru import cli

if __name__ == "__main__":
    sys.exit(cli.main(["update", *sys.argv[1:]], "./run"))
