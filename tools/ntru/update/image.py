# SPDX-License-Identifier: Apache-2.0
"""A signed image, as MCUboot takes it."""

import struct
from dataclasses import dataclass
from pathlib import Path

from smpclient.mcuboot import IMAGE_TLV, ImageInfo, MCUBootImageError

from ntru.console import Failure

IMAGE_SIZE_MAX = 16 << 20


@dataclass(frozen=True)
class Image:
    data: bytes
    version: tuple[int, int, int]
    hash: bytes

    @classmethod
    def load(cls, file: Path) -> "Image":
        wrong = Failure(f"{file} is not a whole signed image; give a build's zephyr.signed.bin")
        try:
            size = file.stat().st_size
            if file.suffix == ".hex" or not file.is_file() or size > IMAGE_SIZE_MAX:
                raise wrong
            info = ImageInfo.load_file(str(file))
            header = info.header
            end = header.hdr_size + header.img_size + header.protect_tlv_size
            if size < end + info.tlv_info.tlv_tot:
                raise wrong
            version = (header.ver.major, header.ver.minor, header.ver.revision)
            return cls(file.read_bytes(), version, info.get_tlv(IMAGE_TLV.SHA256).value)
        except OSError as error:
            raise Failure(f"cannot read {file}: {error.strerror}") from error
        except (MCUBootImageError, struct.error, ValueError) as error:
            raise wrong from error

    def __str__(self) -> str:
        return ".".join(map(str, self.version))
