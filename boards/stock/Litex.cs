// SPDX-License-Identifier: Apache-2.0

// What Renode lacks of a LiteX system: LiteSPI with its flash chip, a UART, the watchdog and the reset.

using System;
using System.Collections.Generic;
using System.Linq;

using Antmicro.Renode.Core;
using Antmicro.Renode.Peripherals.Bus;
using Antmicro.Renode.Peripherals.Timers;
using Antmicro.Renode.Peripherals.UART;
using Antmicro.Renode.Time;

namespace Antmicro.Renode.Peripherals.Ntru
{
    // A serial NOR chip of 16 MB that describes itself by SFDP. On the bus it is only what a
    // programmer sees, so a processor that reads it there has made a wild pointer.
    public class SerialNor : IBytePeripheral, IWordPeripheral, IDoubleWordPeripheral,
        IMultibyteWritePeripheral, IKnownSize
    {
        // Only `data`, from `start` on, may change. The rest reads as erased.
        public SerialNor(NorFlash data, long start)
        {
            this.data = data;
            this.start = start;
        }

        public long Size => 1 << 24;

        public void Reset() => heard.Clear();

        public byte ReadByte(long offset) => Wild(offset);
        public ushort ReadWord(long offset) => Wild(offset);
        public uint ReadDoubleWord(long offset) => Wild(offset);
        public void WriteByte(long offset, byte value) => Wild(offset);
        public void WriteWord(long offset, ushort value) => Wild(offset);
        public void WriteDoubleWord(long offset, uint value) => Wild(offset);

        public byte[] ReadBytes(long offset, int count, IPeripheral context = null) =>
            data.ReadBytes(offset - start, count);

        public void WriteBytes(long offset, byte[] array, int startingIndex, int count,
            IPeripheral context = null) => data.WriteBytes(offset - start, array, startingIndex, count);

        public byte Exchange(byte value)
        {
            var place = heard.Count;
            heard.Add(value);
            switch(heard[0])
            {
            case ReadStatus:
                return (byte)(data.Writable ? 2 : 0);
            case ReadId:
                return Id.ElementAtOrDefault(place - 1);
            case ReadSfdp when place >= 5:
                return Sfdp.ElementAtOrDefault(Address + place - 5);
            case Read when place >= 4:
                return Cell(Address + place - 4);
            case FastRead when place >= 5:
                return Cell(Address + place - 5);
            default:
                return 0xFF;
            }
        }

        // A command takes effect when the chip is deselected.
        public void Deselect()
        {
            var command = heard.FirstOrDefault();
            if(command == WriteEnable || command == WriteDisable)
            {
                data.Writable = command == WriteEnable;
            }
            else if(command == Program || command == EraseSmall || command == EraseLarge)
            {
                Change(command, Address - start);
                data.Writable = false;
            }
            heard.Clear();
        }

        private void Change(byte command, long offset)
        {
            if(!data.Writable || offset < 0 || offset >= data.Size)
            {
                data.Fault("a change that was not enabled, or is outside the data", offset);
            }
            else if(command == Program)
            {
                for(var i = 0; i < heard.Count - 4; i++) // It wraps at the end of a page.
                {
                    data.WriteByte(offset - offset % 256 + (offset + i) % 256, heard[4 + i]);
                }
            }
            else if(data.Step())
            {
                var length = command == EraseSmall ? 4096 : 65536;
                data.Erase(offset - offset % length, length);
            }
        }

        private int Address => heard[1] << 16 | heard[2] << 8 | heard[3];

        private byte Cell(long address) =>
            address >= start && address < start + data.Size ? data.ReadByte(address - start) : (byte)0xFF;

        private byte Wild(long offset)
        {
            data.Fault("an access as if it were mapped", offset - start);
            return 0;
        }

        private readonly NorFlash data;
        private readonly long start;
        private readonly List<byte> heard = new List<byte>();

        private const byte Program = 0x02, Read = 0x03, WriteDisable = 0x04, ReadStatus = 0x05;
        private const byte WriteEnable = 0x06, FastRead = 0x0B, EraseSmall = 0x20, ReadSfdp = 0x5A;
        private const byte ReadId = 0x9F, EraseLarge = 0xD8;

        private static readonly byte[] Id = { 0xEF, 0x40, 0x18 };

        // "SFDP" 1.0, then one basic table of nine words: 2^27 bits, erased by 4 KB or 64 KB.
        private static readonly byte[] Sfdp = new uint[]
        {
            0x50444653, 0xFF000100, 0x09010000, 0xFF000010,
            0xFF8020E5, 0x07FFFFFF, 0, 0, 0xFFFFFFEE, 0x0000FFFF, 0x0000FFFF, 0xD810200C, 0,
        }.SelectMany(word => BitConverter.GetBytes(word)).ToArray();
    }

    [AllowedTranslations(AllowedTranslation.ByteToDoubleWord | AllowedTranslation.WordToDoubleWord)]
    public class LiteSpi : IDoubleWordPeripheral, IKnownSize
    {
        public LiteSpi(SerialNor chip)
        {
            this.chip = chip;
        }

        public long Size => 0x1000;

        // That of the register master_cs, which depends on the design. The others follow it.
        public long MasterAddress { get; set; }

        public GPIO IRQ { get; } = new GPIO();

        public void Reset()
        {
            answer = null;
            interrupting = false;
            IRQ.Unset();
        }

        public uint ReadDoubleWord(long offset)
        {
            offset -= MasterAddress % Size;
            var waiting = answer.HasValue ? 1U : 0;
            var value = offset == Status ? waiting << 1 | 1 : offset == Pending ? waiting : 0;
            if(offset == Data)
            {
                (value, answer) = (answer ?? 0, null);
                IRQ.Unset();
            }
            return value;
        }

        public void WriteDoubleWord(long offset, uint value)
        {
            offset -= MasterAddress % Size;
            if(offset == Select && value == 0)
            {
                chip.Deselect();
            }
            bits = offset == Format ? (byte)value : bits;
            interrupting = offset == Enable ? value != 0 : interrupting;
            if(offset == Data)
            {
                answer = 0;
                for(var shift = bits - 8; shift >= 0; shift -= 8)
                {
                    answer = answer << 8 | chip.Exchange((byte)(value >> shift));
                }
            }
            IRQ.Set(interrupting && answer.HasValue);
        }

        private uint? answer;
        private int bits;
        private bool interrupting;
        private readonly SerialNor chip;

        private const long Select = 0x0, Format = 0x4, Data = 0x8, Status = 0xC, Pending = 0x14, Enable = 0x18;
    }

    // Renode's own takes seconds of the host's time for a kilobyte, and stops asking for the
    // interrupt while bytes still wait. Here a byte goes out at once.
    public class LitexUart : UARTBase, IBytePeripheral, IDoubleWordPeripheral, IKnownSize
    {
        public LitexUart(IMachine machine) : base(machine)
        {
        }

        public long Size => 0x20;

        public GPIO IRQ { get; } = new GPIO();

        public override Bits StopBits => Bits.One;
        public override Parity ParityBit => Parity.None;
        public override uint BaudRate => 115200;

        public override void Reset()
        {
            base.Reset();
            enabled = 0;
            Update();
        }

        public uint ReadDoubleWord(long offset)
        {
            if(offset == Data)
            {
                TryGetCharacter(out var value);
                Update();
                return value;
            }
            return offset == ReceiverEmpty ? (Count == 0 ? 1U : 0)
                : offset == Pending ? (Count == 0 ? 0 : Received)
                : offset == Enable ? enabled
                : 0;
        }

        public byte ReadByte(long offset) => (byte)ReadDoubleWord(offset);

        public void WriteByte(long offset, byte value) => WriteDoubleWord(offset, value);

        public void WriteDoubleWord(long offset, uint value)
        {
            if(offset == Data)
            {
                TransmitCharacter((byte)value);
            }
            enabled = offset == Enable ? value : enabled;
            Update();
        }

        protected override void CharWritten() => Update();

        protected override void QueueEmptied() => Update();

        private void Update() => IRQ.Set((enabled & Received) != 0 && Count > 0);

        private uint enabled;

        private const long Data = 0x0, ReceiverEmpty = 0x8, Pending = 0x10, Enable = 0x14;
        private const uint Received = 0x2;
    }

    // A bit that is written as 1 feeds it, and another starts it for good.
    [AllowedTranslations(AllowedTranslation.ByteToDoubleWord | AllowedTranslation.WordToDoubleWord)]
    public class LitexWatchdog : IDoubleWordPeripheral, IKnownSize
    {
        public LitexWatchdog(IMachine machine, long frequency)
        {
            timer = new LimitTimer(machine.ClockSource, (ulong)frequency, this, "hunger", eventEnabled: true,
                workMode: WorkMode.OneShot);
            timer.LimitReached += () => machine.RequestReset();
        }

        public long Size => 0x18;

        public void Reset() => timer.Reset();

        public uint ReadDoubleWord(long offset) => offset == Control && timer.Enabled ? Enable : 0;

        public void WriteDoubleWord(long offset, uint value)
        {
            if(offset == Cycles)
            {
                timer.Limit = value;
            }
            if(offset == Control && (value & Feed) != 0)
            {
                timer.ResetValue();
                timer.Enabled |= (value & Enable) != 0;
            }
        }

        private readonly LimitTimer timer;

        private const long Control = 0x0, Cycles = 0x4;
        private const uint Feed = 0x1, Enable = 0x100;
    }

    [AllowedTranslations(AllowedTranslation.ByteToDoubleWord | AllowedTranslation.WordToDoubleWord)]
    public class LitexReset : IDoubleWordPeripheral, IKnownSize
    {
        public LitexReset(IMachine machine)
        {
            this.machine = machine;
        }

        public long Size => 4;

        public void Reset()
        {
        }

        public uint ReadDoubleWord(long offset) => 0;

        public void WriteDoubleWord(long offset, uint value) => machine.RequestReset();

        private readonly IMachine machine;
    }
}
