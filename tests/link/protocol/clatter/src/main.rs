// SPDX-License-Identifier: Apache-2.0

//! One end of a handshake and its records, by the clatter crate. See test_clatter.py.
//!
//! Each line in or out is a word, then byte strings in hex. The KEM is the test's: this asks for
//! each operation with a line of its own. Whatever clatter refuses is answered with `refused`.

use clatter::bytearray::ByteArray;
use clatter::crypto::{cipher::ChaChaPoly, hash::Sha256};
use clatter::error::{KemError, KemResult};
use clatter::handshakepattern::{noise_pqkk_psk2, HandshakePattern, Token};
use clatter::traits::{CryptoComponent, Kem, Rng};
use clatter::{Handshaker, KeyPair, PqHandshake};

type Public = [u8; 1027];
type Secret = [u8; 1120];

fn read() -> (String, Vec<Vec<u8>>) {
    let Some(Ok(line)) = std::io::stdin().lines().next() else {
        std::process::exit(0)
    };
    let byte = |pair: &[u8]| u8::from_str_radix(std::str::from_utf8(pair).unwrap(), 16).unwrap();
    let mut words = line.split(' ');
    let verb = words.next().unwrap().to_owned();
    (verb, words.map(|hex| hex.as_bytes().chunks(2).map(byte).collect()).collect())
}

fn write(verb: &str, values: &[&[u8]]) {
    print!("{verb}");
    for value in values {
        print!(" {}", value.iter().map(|byte| format!("{byte:02x}")).collect::<String>());
    }
    println!();
}

fn ask(verb: &str, values: &[&[u8]]) -> Option<Vec<Vec<u8>>> {
    write(verb, values);
    let (answer, values) = read();
    (answer == "ok").then_some(values)
}

fn answer(result: Option<&[u8]>) {
    match result {
        Some(value) => write("ok", &[value]),
        None => write("refused", &[]),
    }
}

fn key_pair(public: &[u8], secret: &[u8]) -> KeyPair<Public, Secret> {
    KeyPair { public: Public::from_slice(public), secret: Secret::from_slice(secret) }
}

#[derive(Clone)]
struct Ntru;

impl CryptoComponent for Ntru {
    fn name() -> &'static str {
        "ees743ep1"
    }
}

impl Kem for Ntru {
    type SecretKey = Secret;
    type PubKey = Public;
    type Ct = [u8; 1022];
    type Ss = [u8; 32];

    fn genkey_rng<R: Rng>(_: &mut R) -> KemResult<KeyPair<Public, Secret>> {
        let got = ask("generate", &[]).ok_or(KemError::KeyGeneration)?;
        Ok(key_pair(&got[0], &got[1]))
    }

    fn encapsulate<R: Rng>(public: &[u8], _: &mut R) -> KemResult<(Self::Ct, Self::Ss)> {
        let got = ask("encapsulate", &[public]).ok_or(KemError::Encapsulation)?;
        Ok((ByteArray::from_slice(&got[0]), ByteArray::from_slice(&got[1])))
    }

    fn decapsulate(ciphertext: &[u8], secret: &[u8]) -> KemResult<Self::Ss> {
        let got = ask("decapsulate", &[secret, ciphertext]).ok_or(KemError::Decapsulation)?;
        Ok(ByteArray::from_slice(&got[0]))
    }
}

fn main() {
    let (mode, start) = read();
    let [initiator, prologue, psk, public, secret, remote] = &start[..] else {
        panic!("the first line has six values")
    };
    let pattern = match mode.as_str() {
        "session" => noise_pqkk_psk2(),
        "renewal" => HandshakePattern::try_new(
            "pqNNpsk0",
            &[],
            &[],
            &[&[Token::Psk, Token::E]],
            &[&[Token::Ekem]],
        )
        .unwrap(),
        _ => HandshakePattern::try_new(
            "pqNpsk1",
            &[],
            &[Token::S],
            &[&[Token::Skem, Token::Psk]],
            &[],
        )
        .unwrap(),
    };
    let initiator = initiator[0] != 0;
    let local = (!secret.is_empty()).then(|| key_pair(public, secret));
    let remote = (!remote.is_empty()).then(|| Public::from_slice(remote));
    let mut handshake = PqHandshake::<Ntru, Ntru, ChaChaPoly, Sha256>::new(
        pattern, prologue, initiator, local, None, remote, None,
    )
    .unwrap();
    handshake.push_psk(psk);
    answer(Some(handshake.get_name().as_bytes()));

    let mut out = vec![0; 65535];
    while !handshake.is_finished() {
        let (verb, values) = read();
        let result = match verb.as_str() {
            "write" => handshake.write_message(&values[0], &mut out),
            _ => handshake.read_message(&values[0], &mut out),
        };
        answer(result.ok().map(|length| &out[..length]));
    }

    let ciphers = handshake.finalize().unwrap().take();
    let (mut send, mut receive) = (ciphers.initiator_to_responder, ciphers.responder_to_initiator);
    if !initiator {
        std::mem::swap(&mut send, &mut receive);
    }
    loop {
        let (verb, values) = read();
        let (header, data) = (&values[0], &values[1]);
        let counter = u32::from_be_bytes(header[8..].try_into().unwrap()).into();
        let result = if verb == "encrypt" {
            out.resize(data.len() + 16, 0);
            send.set_nonce(counter);
            send.encrypt_with_ad(header, data, &mut out)
        } else {
            out.resize(data.len() - 16, 0);
            receive.set_nonce(counter);
            receive.decrypt_with_ad(header, data, &mut out)
        };
        answer(result.ok().map(|_| &out[..]));
    }
}
