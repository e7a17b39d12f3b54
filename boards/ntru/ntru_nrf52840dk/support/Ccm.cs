// SPDX-License-Identifier: Apache-2.0

// A Renode model of the nRF52's AES-CCM unit, as far as an encrypted BLE link needs it. Renode has
// none. A packet in RAM is a header, a length, a spare byte and the payload.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Security.Cryptography;

using Antmicro.Renode.Core;
using Antmicro.Renode.Peripherals.Bus;
using Antmicro.Renode.Peripherals.Wireless;

namespace Antmicro.Renode.Peripherals.Ntru
{
    public class Nrf52Ccm : IDoubleWordPeripheral, IKnownSize
    {
        public Nrf52Ccm(IMachine machine, NRF52840_Radio radio)
        {
            bus = machine.SystemBus;

            // The firmware reads a packet's header from the output without asking whether it is there.
            radio.EventTriggered += happening =>
            {
                if(happening == RadioAddress && awaitingPacket
                    && radio.ReadDoubleWord(RadioPacket) == registers[Input])
                {
                    awaitingPacket = false;
                    Crypt(encrypting: false);
                }
            };
        }

        public long Size => 0x1000;

        public void Reset()
        {
            registers.Clear();
            awaitingPacket = false;
        }

        public uint ReadDoubleWord(long offset) => registers.GetValueOrDefault(offset);

        public void WriteDoubleWord(long offset, uint value)
        {
            registers[offset] = value;
            if(offset == MakeKeystream && value == 1)
            {
                registers[EndKeystream] = 1;
                awaitingPacket = (registers.GetValueOrDefault(Mode) & Decryption) != 0;
                if(!awaitingPacket)
                {
                    Crypt(encrypting: true);
                }
            }
        }

        private void Crypt(bool encrypting)
        {
            var packet = bus.ReadBytes(registers[Input], 3);
            var payload = bus.ReadBytes(registers[Input] + 3, packet[1]);
            var valid = true;

            // An empty packet is not protected.
            if(payload.Length != 0)
            {
                var length = encrypting ? payload.Length : Math.Max(0, payload.Length - MicSize);
                var input = payload.Take(length).ToArray();
                var (output, mic) = Ccm(packet[0], input, encrypting);

                valid = encrypting || mic.SequenceEqual(payload.Skip(length));
                payload = encrypting ? output.Concat(mic).ToArray() : output;
                packet[1] = (byte)payload.Length;
            }
            bus.WriteBytes(packet.Concat(payload).ToArray(), registers[Output]);
            registers[MicStatus] = valid ? 1u : 0u;
            registers[EndCrypt] = 1;
        }

        // The configuration is a key, a 39-bit counter in 8 bytes, a direction and an IV.
        private (byte[], byte[]) Ccm(byte header, byte[] input, bool encrypting)
        {
            var configuration = bus.ReadBytes(registers[Configuration], 33);
            var nonce = configuration.Skip(16).Take(5).Concat(configuration.Skip(25)).ToArray();

            nonce[4] = (byte)((nonce[4] & 0x7F) | (configuration[24] << 7));
            using var aes = Aes.Create();
            aes.Key = configuration.Take(16).ToArray();

            byte[] Block(int flags, int number) =>
                nonce.Prepend((byte)flags).Append((byte)0).Append((byte)number).ToArray();
            byte[] Xor(byte[] data, int firstBlock) => data.Select((value, at) => (byte)(value ^
                aes.EncryptEcb(Block(0x01, firstBlock + at / 16), PaddingMode.None)[at % 16])).ToArray();

            var output = Xor(input, 1);
            var associated = new byte[] { 0, 1, (byte)(header & HeaderMask) }.Concat(new byte[13]);
            var message = Block(0x49, input.Length).Concat(associated).Concat(encrypting ? input : output);
            var chain = aes.EncryptCbc(message.ToArray(), new byte[16], PaddingMode.Zeros);

            return (output, Xor(chain.Skip(chain.Length - 16).Take(MicSize).ToArray(), 0));
        }

        private bool awaitingPacket;

        private readonly IBusController bus;
        private readonly Dictionary<long, uint> registers = new Dictionary<long, uint>();

        private const long MakeKeystream = 0x000, EndKeystream = 0x100, EndCrypt = 0x104;
        private const long MicStatus = 0x400, Mode = 0x504;
        private const long Configuration = 0x508, Input = 0x50C, Output = 0x510;
        private const long RadioAddress = 0x104, RadioPacket = 0x504;
        private const uint Decryption = 1;
        private const int MicSize = 4, HeaderMask = 0xE3;
    }
}
