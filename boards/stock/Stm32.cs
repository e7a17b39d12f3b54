// SPDX-License-Identifier: Apache-2.0

// What Renode lacks of the STM32L0, F4, H7 and L5: flash controllers that act on a NorFlash, clocks
// that become ready, and a generator that does not repeat.

using System;
using System.Collections.Generic;

using Antmicro.Renode.Core;
using Antmicro.Renode.Peripherals.Bus;

namespace Antmicro.Renode.Peripherals.Ntru
{
    // A controller with a key register and a control register, whose top bit locks it.
    public abstract class Stm32FlashController : FlashController
    {
        public override long Size => 0x400;

        public override void Reset()
        {
            base.Reset();
            base.WriteDoubleWord(control, locked);
        }

        public override uint ReadDoubleWord(long offset) =>
            offset == status ? 0 : base.ReadDoubleWord(offset);

        public override void WriteDoubleWord(long offset, uint value)
        {
            if(offset == key && value == keys.Second && ReadDoubleWord(key) == keys.First)
            {
                base.WriteDoubleWord(control, ReadDoubleWord(control) & ~locked);
            }
            if(offset == control)
            {
                if((ReadDoubleWord(control) & locked) != 0)
                {
                    return;
                }
                value = Obey((value & locked) != 0 ? locked : value);
            }
            base.WriteDoubleWord(offset, value);
        }

        protected Stm32FlashController(IMachine machine, NorFlash data, long key, long status,
            long control, uint locked, (uint, uint)? keys = null) : base(machine, data)
        {
            (this.key, this.status, this.control, this.locked) = (key, status, control, locked);
            this.keys = keys ?? (0x45670123, 0xCDEF89AB);
            Reset();
        }

        // Acts on a new value of the control register, and returns what it reads as.
        protected abstract uint Obey(uint value);

        // The offset counts from the start of all flash.
        protected void EraseSector(long offset, int length)
        {
            if(data.Step())
            {
                data.Erase(0x08000000 + offset - (long)DataAddress, length);
            }
        }

        private readonly long key, status, control;
        private readonly uint locked;
        private readonly (uint First, uint Second) keys;
    }

    // Of its two locks, only that of the program memory is modelled.
    public class Stm32L0FlashController : Stm32FlashController
    {
        public Stm32L0FlashController(IMachine machine, NorFlash data)
            : base(machine, data, 0x10, 0x18, 0x04, 0x2, (0x8C9DAEBF, 0x13141516))
        {
        }

        protected override uint Obey(uint value)
        {
            data.Writable = (value & Locked) == 0;
            data.Diverted = null;
            if((value & Erasing) == Erasing)
            {
                data.Diverted = offset => data.Erase(offset - offset % Page, Page);
            }
            return value;
        }

        private const uint Locked = 0x2, Erasing = 0x208;
        private const int Page = 128;
    }

    // Each bank of 1 MB has four sectors of 16 KB, one of 64 KB and seven of 128 KB.
    public class Stm32F4FlashController : Stm32FlashController
    {
        public Stm32F4FlashController(IMachine machine, NorFlash data)
            : base(machine, data, 0x04, 0x0C, 0x10, 1U << 31)
        {
        }

        protected override uint Obey(uint value)
        {
            data.Writable = (value & Programming) != 0;
            if((value & Erasing) == Erasing)
            {
                int bank = (int)value >> 7 & 1, sector = (int)value >> 3 & 15;
                var (start, length) =
                    sector < 4 ? (16 * sector, 16) : sector == 4 ? (64, 64) : (128 * (sector - 4), 128);
                EraseSector(1024 * (1024 * bank + start), 1024 * length);
            }
            return value & ~Start;
        }

        private const uint Programming = 0x1, Start = 1 << 16, Erasing = Start | 0x2;
    }

    // The second bank's half. The first, which holds the image, only reads back.
    public class Stm32H7FlashController : Stm32FlashController
    {
        public Stm32H7FlashController(IMachine machine, NorFlash data)
            : base(machine, data, 0x104, 0x110, 0x10C, 0x1)
        {
            // The chip also answers with a bus fault, unless the core was told to ignore those.
            data.TornRead = offset =>
            {
                detected = true;
                if((machine.SystemBus.ReadDoubleWord(CoreConfiguration) & IgnoreBusFaults) == 0)
                {
                    data.Fault("a read of a torn word, with bus faults on", offset);
                }
            };
        }

        public override void Reset()
        {
            base.Reset();
            detected = false;
        }

        public override uint ReadDoubleWord(long offset) =>
            offset == Status && detected ? DoubleError : base.ReadDoubleWord(offset);

        public override void WriteDoubleWord(long offset, uint value)
        {
            detected &= offset != Clear || (value & DoubleError) == 0;
            base.WriteDoubleWord(offset, value);
        }

        protected override uint Obey(uint value)
        {
            data.Writable = (value & Programming) != 0;
            if((value & Erasing) == Erasing)
            {
                EraseSector((8 + (value >> 8 & 7)) * Sector, Sector);
            }
            return value & ~Start;
        }

        private bool detected;

        private const long Status = 0x110, Clear = 0x114;
        private const ulong CoreConfiguration = 0xE000ED14;
        private const uint Programming = 0x2, Start = 0x80, Erasing = Start | 0x4;
        private const uint DoubleError = 1 << 26, IgnoreBusFaults = 1 << 8;
        private const int Sector = 128 * 1024;
    }

    // With two banks of 128 pages, as it leaves the factory.
    public class Stm32L5FlashController : Stm32FlashController
    {
        public Stm32L5FlashController(IMachine machine, NorFlash data)
            : base(machine, data, 0x08, 0x20, 0x28, 1U << 31)
        {
            data.TornRead = offset =>
            {
                if(!detected)
                {
                    detected = true;
                    machine.SystemBus.WriteDoubleWord(CoreInterrupts, Nmi);
                }
            };
        }

        public override void Reset()
        {
            base.Reset();
            detected = false;
        }

        public override uint ReadDoubleWord(long offset) =>
            offset == Options ? TwoBanks
            : offset == Ecc ? (detected ? DoubleError : 0)
            : base.ReadDoubleWord(offset);

        public override void WriteDoubleWord(long offset, uint value)
        {
            detected &= offset != Ecc || (value & DoubleError) == 0;
            base.WriteDoubleWord(offset, value);
        }

        protected override uint Obey(uint value)
        {
            data.Writable = (value & Programming) != 0;
            if((value & Erasing) == Erasing)
            {
                EraseSector((128 * (value >> 11 & 1) + (value >> 3 & 127)) * Page, Page);
            }
            return value & ~Start;
        }

        private bool detected;

        private const long Ecc = 0x30, Options = 0x40;
        private const ulong CoreInterrupts = 0xE000ED04;
        private const uint DoubleError = 1U << 31, Nmi = 1U << 31;
        private const uint Programming = 0x1, Start = 1 << 16, Erasing = Start | 0x2, TwoBanks = 1 << 22;
        private const int Page = 2048;
    }

    // Registers that read back, with status bits that answer at once. The platform says which.
    [AllowedTranslations(AllowedTranslation.ByteToDoubleWord | AllowedTranslation.WordToDoubleWord)]
    public class Ready : IDoubleWordPeripheral, IKnownSize
    {
        public long Size => 0x400;

        public void Reset() => registers.Clear();

        // The bits of `mask` also show `shift` places higher.
        public void Echo(long offset, uint mask, int shift) => echoes.Add((offset, mask, shift));

        public void Always(long offset, uint bits) => always[offset] = bits;

        public void StartWith(long offset, uint value) => initial[offset] = value;

        public uint ReadDoubleWord(long offset)
        {
            var value = registers.GetValueOrDefault(offset, initial.GetValueOrDefault(offset));
            foreach(var (at, mask, shift) in echoes)
            {
                if(at == offset)
                {
                    value = value & ~(mask << shift) | (value & mask) << shift;
                }
            }
            return value | always.GetValueOrDefault(offset);
        }

        public void WriteDoubleWord(long offset, uint value) => registers[offset] = value;

        private readonly List<(long, uint, int)> echoes = new List<(long, uint, int)>();
        private readonly Dictionary<long, uint> registers = new Dictionary<long, uint>();
        private readonly Dictionary<long, uint> always = new Dictionary<long, uint>();
        private readonly Dictionary<long, uint> initial = new Dictionary<long, uint>();
    }

    // While it is on, a word from the host is always ready.
    public class Stm32Rng : IDoubleWordPeripheral, IKnownSize
    {
        public long Size => 0x400;

        public GPIO IRQ { get; } = new GPIO();

        public void Reset() => WriteDoubleWord(Control, 0);

        public uint ReadDoubleWord(long offset)
        {
            var on = (control & On) != 0;
            return offset == Control ? control
                : offset == Status && on ? 1
                : offset == Data && on ? (uint)Random.Shared.NextInt64()
                : 0;
        }

        public void WriteDoubleWord(long offset, uint value)
        {
            if(offset == Control)
            {
                control = value;
                IRQ.Set((control & Interrupting) == Interrupting);
            }
        }

        private uint control;

        private const long Control = 0, Status = 4, Data = 8;
        private const uint On = 0x4, Interrupting = On | 0x8;
    }
}
