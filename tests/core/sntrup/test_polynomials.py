# SPDX-License-Identifier: Apache-2.0
"""Products, inverses, encodings and the sort against Python, at extremes that vectors miss."""

import random

import pytest

from bench.sntrup import plain
from tests.core.sntrup.raw import EVERY_BUILD, Raw

every_build = pytest.mark.parametrize("build", EVERY_BUILD)
every_set = pytest.mark.parametrize("name", plain.SETS)


def placed(p, signs, positions):
    found = dict(zip(positions, signs, strict=False))
    return [found.get(index, 0) for index in range(p)]


def shorts(generator, p, w):
    """Among them each way to fill the sparse multiplier's groups: one class, or all just opened."""
    yield placed(p, generator.choices((-1, 1), k=w), generator.sample(range(p), w))
    yield placed(p, [1] * w, range(p))
    yield placed(p, [-1] * w, range(p - 1, -1, -2))
    yield placed(p, [1] * w, range(1, p, 2))
    yield placed(p, [1, 1, -1] + [-1] * (w - 3), [0, 1, p - 1, *range(3, p, 2)])
    # What three levels of Karatsuba's differences make largest.
    leaf = 96 if p == 761 else 88
    positions = sorted(range(p), key=lambda index: (p - 1 - index) % leaf)[:w]
    yield placed(p, [(-1) ** ((p - 1 - at) // leaf).bit_count() for at in positions], positions)


@every_set
@every_build
def test_products_modulo_q(build, name):
    core, generator = Raw(build, name), random.Random(name)
    p, q, w = core.set[:3]
    half = q // 2
    # -1 is the largest as an unsigned number, and twice half / 2 makes the largest table.
    elements = [[generator.randint(-half, half) for _ in range(p)]]
    elements += [[value] * p for value in (half, -half, -1, half // 2)]
    for short in shorts(generator, p, w):
        assert sum(map(abs, short)) == w
        for a in elements:
            assert core.multiply(a, plain.small(short)) == plain.multiply(a, short, q)


@every_set
@every_build
def test_products_modulo_3(build, name):
    core, generator = Raw(build, name), random.Random(name)
    p = core.set.p
    factors = [generator.choices((-1, 0, 1), k=p), [1] * p, [-1] * p, [0] * (p - 1) + [1]]
    for a in factors:
        for b in factors:
            assert core.multiply(a, plain.small(b), "multiply_mod3") == plain.multiply(a, b, 3)


def divisors(generator, p):
    """Long runs of zeros at either end take the division steps to the limits of their lengths."""
    yield generator.choices((-1, 0, 1), k=p)
    yield [-1] * p
    for positions in ([0], [1], [p - 1], [0, p - 1], [p // 2, p - 25], range(23), range(p - 25, p)):
        yield placed(p, [1, -1] * 13, positions)


division_builds = pytest.mark.parametrize(
    "build", ["host", "host-toom", pytest.param("m4", marks=pytest.mark.full)]
)


@every_set
@division_builds
def test_division_modulo_q(build, name):
    core, generator = Raw(build, name), random.Random(name)
    p, q = core.set[:2]
    for f in divisors(generator, p):
        g = generator.choices((-1, 0, 1), k=p)
        h = core.divide(plain.small(g), plain.small(f))
        assert max(map(abs, h)) <= q // 2
        assert plain.multiply(h, [3 * x for x in f], q) == g


@every_set
@division_builds
def test_inversion_modulo_3(build, name):
    core = Raw(build, name)
    p, inverted = core.set.p, 0
    for g in divisors(random.Random(name), p):
        if inverse := core.invert_mod3(plain.small(g)):
            v = [(inverse[i // 4] >> i % 4 * 2 & 3) - 1 for i in range(p)]
            assert plain.multiply(g, v, 3) == [1] + [0] * (p - 1)
            inverted += 1
    assert inverted >= 7
    assert core.invert_mod3(plain.small([0] * p)) is None


@every_set
@every_build
def test_a_product_with_any_bytes_stays_in_its_area(build, name):
    core = Raw(build, name)
    for byte in b"\x00\x55\xaa\xff":
        small = bytes([byte]) * core.set.small_size
        assert max(map(abs, core.multiply([1] * core.set.p, small))) <= core.set.q // 2
        core.multiply([1] * core.set.p, small, "multiply_mod3")


@every_set
@pytest.mark.parametrize("kind", ["public", "rounded"])
def test_any_bytes_decode_as_the_specification_says(name, kind):
    core, generator = Raw("host", name), random.Random(name)
    p, q = core.set[:2]
    step, size = (
        (1, core.set.public_size) if kind == "public" else (3, core.set.ciphertext_size - 32)
    )
    for alphabet in (b"\0", b"\xff", *[b"\0\xfe\xff\xff", range(256)] * 40):
        data = bytes(generator.choices(alphabet, k=size))
        expected = [step * x - q // 2 for x in plain.decode(data, [-(-q // step)] * p)]
        assert core.decode(kind, data + bytes(32)) == expected


@every_set
def test_every_coefficient_is_encoded_and_rounded(name):
    core = Raw("host", name)
    p, q = core.set[:2]
    runs = [[plain.centre(start + i, q) for i in range(p)] for start in range(0, q, p)]
    for a in (*runs, [q // 2] * p, [-(q // 2)] * p):
        assert core.decode("public", core.encode("public", a, core.set.public_size)) == a
        rounded = core.encode("rounded", a, core.set.ciphertext_size - 32)
        assert core.decode("rounded", rounded + bytes(32)) == [x - plain.centre(x, 3) for x in a]


@every_build
def test_the_sort_is_unsigned(build):
    core, generator = Raw(build, "sntrup761"), random.Random(1)
    edges = (0, 1, 2**31 - 1, 2**31, 2**31 + 1, 2**32 - 1)
    for n in (5, 9, 13, 17, 65, 653, 761):
        lists = [generator.choices(edges, k=n), [generator.getrandbits(32) for _ in range(n)]]
        # Words that one bit decides between, or else their lowest two; all in a few buckets.
        for bit in range(2, 32) if n == 65 else (31,):
            common = generator.getrandbits(32)
            lists.append([common ^ generator.getrandbits(1) << bit ^ i % 4 for i in range(n)])
        for words in lists:
            assert core.sort(words) == plain.small([word % 4 - 1 for word in sorted(words)])
