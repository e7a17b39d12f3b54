# SPDX-License-Identifier: Apache-2.0
"""The calls of a wipe that are not taken out alone, and why."""

#: Others always follow these, and wipe the same memory. They are taken out together.
COVERED = {
    "link/channel/fragment_tag.c:ntru_transfer_begin:stack": (
        "link/channel/fragment_tag.c:ntru_transfer_send:stack",
        "link/channel/fragment_tag.c:ntru_transfer_verify:stack",
    ),
    "sntrup/kem.c:ntru_sntrup_decapsulate:secret": (
        "sntrup/scheme.c:ntru_prime_kem_decapsulate:secret'",
    ),
}

LEFT_OUT = {
    # These set memory to zero before its use, and remove no secret.
    "sntrup/divide_jumps.c:ntru_sntrup_divide:area",
    "sntrup/multiply_sparse.c:list_terms:terms",
    "sntrup/multiply_toom.c:ntru_sntrup_multiply:area + set->p",
    "sves/encrypt.c:encrypt:ws->carried",
    "sves/indices.c:ntru_sves_draw_g:signs",
    "sves/indices.c:ntru_sves_draw_sparse:ws->positions",
    "sves/keygen.c:reseed:seed",
    "sves/sample_masked.c:ntru_sves_pick:candidates + len",
    "sves/sample_masked.c:take_by_bitmap:bits",
    # It holds one word of a secret, and only after a power cut.
    "store/log_secret.c:is_scrubbed:word",
    # TinyCrypt is built only under Zephyr.
    "symmetric/sha256_tinycrypt.c:ntru_sha256_compress:tinycrypt",
}
