// SPDX-License-Identifier: Apache-2.0

// Renode models of NOR flash, and of the two controllers that write and erase it. They share a
// file because Renode compiles each file by itself, which takes seconds.

using System;
using System.Collections.Generic;
using System.Linq;

using Antmicro.Renode.Core;
using Antmicro.Renode.Logging;
using Antmicro.Renode.Peripherals.Bus;

namespace Antmicro.Renode.Peripherals.Ntru
{
    // Flash for data: it starts erased, survives a reset, and a store only moves bits away from the
    // erased value, and only while its controller allows it. Renode cannot run code from it, so
    // images are in plain memory.
    public class NorFlash : IBytePeripheral, IWordPeripheral, IDoubleWordPeripheral,
        IMultibyteWritePeripheral, IKnownSize
    {
        public NorFlash(IMachine machine, int size, byte erased = 0xFF)
        {
            this.machine = machine;
            this.erased = erased;
            cells = Enumerable.Repeat(erased, size).ToArray();
            writes = new int[size];
        }

        public long Size => cells.Length;
        public bool Writable { get; set; }

        // A write is a whole block of this many bytes, stored in order.
        public int WriteBlock { get; set; } = 1;

        // How often a block may be written between erases: once with ECC. 0 is no limit.
        public int WritesPerErase { get; set; }

        // Some chips with ECC let zeros be written over anything.
        public bool ZerosMayOverwrite { get; set; }

        // How often the firmware has broken a rule of this flash. The log says which.
        public int Faults { get; private set; }
        public int Erases { get; private set; }

        // Set this, and power fails halfway through the next block that is written.
        public bool TearNextWrite { get; set; }

        // For a controller with ECC: a torn block is being read. Its offset is given.
        public Action<long> TornRead;
        public int TornReads { get; private set; }

        // For a controller that takes a store as its order to erase: gets the offset.
        public Action<long> Diverted;

        // Set this to n, and power fails just before the nth store or erase from now. The core
        // halts until the board's reset macro lets it go.
        public int CutPowerIn { get; set; }
        public bool PowerIsCut { get; private set; }

        public void Reset()
        {
            Writable = false;
            Diverted = null;
            gathered.Clear();
            CutPowerIn = 0;
            PowerIsCut = false;
        }

        // Returns whether there is power for one more store or erase.
        public bool Step()
        {
            if(CutPowerIn > 0 && --CutPowerIn == 0)
            {
                CutPower();
            }
            return !PowerIsCut;
        }

        public void Fault(string rule, long offset)
        {
            Faults++;
            this.Log(LogLevel.Error, "Flash fault at 0x{0:X}: {1}", offset, rule);
        }

        public void Erase(long offset, int length)
        {
            if(offset < 0 || offset + length > Size)
            {
                Fault("an erase outside the data", offset);
                return;
            }
            Erases++;
            Array.Fill(cells, erased, (int)offset, length);
            Array.Clear(writes, (int)offset, length);
            torn.RemoveWhere(start => start >= offset && start < offset + length);
        }

        public byte ReadByte(long offset) => cells[Touch(offset)];
        public ushort ReadWord(long offset) => BitConverter.ToUInt16(cells, Touch(offset));
        public uint ReadDoubleWord(long offset) => BitConverter.ToUInt32(cells, Touch(offset));

        public void WriteByte(long offset, byte value) => Program(offset, value, 1);
        public void WriteWord(long offset, ushort value) => Program(offset, value, 2);
        public void WriteDoubleWord(long offset, uint value) => Program(offset, value, 4);

        // Whole runs move as through a debug probe: this is what LoadHEX uses.
        public byte[] ReadBytes(long offset, int count, IPeripheral context = null)
        {
            return cells.Skip((int)offset).Take(count).ToArray();
        }

        public void WriteBytes(long offset, byte[] array, int startingIndex, int count,
            IPeripheral context = null)
        {
            Array.Copy(array, startingIndex, cells, offset, count);
            for(var at = offset; at < offset + count; at++)
            {
                writes[at - at % WriteBlock] = 1;
            }
        }

        private void CutPower()
        {
            PowerIsCut = true;
            machine.SystemBus.GetCPUs().Single().IsHalted = true;
        }

        private int Touch(long offset)
        {
            if(torn.Contains(offset - offset % WriteBlock) && !PowerIsCut)
            {
                TornReads++;
                TornRead?.Invoke(offset);
            }
            return (int)offset;
        }

        private void Program(long offset, uint value, int width)
        {
            if(!Step())
            {
                return;
            }
            if(Diverted != null)
            {
                Diverted(offset);
                return;
            }
            if(!Writable)
            {
                Fault("a store while writing is off", offset);
                return;
            }
            if(offset % WriteBlock != gathered.Count || (gathered.Count > 0 && offset != next))
            {
                Fault("a write that is not a whole block", offset);
                gathered.Clear();
                return;
            }
            gathered.AddRange(BitConverter.GetBytes(value).Take(width));
            next = offset + width;
            if(gathered.Count >= WriteBlock)
            {
                Commit(next - gathered.Count);
                gathered.Clear();
            }
        }

        private void Commit(long start)
        {
            var exempt = ZerosMayOverwrite && gathered.All(each => each == 0);
            if(++writes[start] > WritesPerErase && WritesPerErase != 0 && !exempt)
            {
                Fault("a block written too often since its erase", start);
                return;
            }
            var count = gathered.Count;
            if(TearNextWrite)
            {
                TearNextWrite = false;
                count /= 2;
                torn.Add(start);
                CutPower();
            }
            for(var i = 0; i < count; i++)
            {
                var old = cells[start + i];
                cells[start + i] = (byte)(erased == 0 ? old | gathered[i] : old & gathered[i]);
            }
        }

        private long next;
        private readonly IMachine machine;
        private readonly byte erased;
        private readonly byte[] cells;
        private readonly int[] writes;
        private readonly HashSet<long> torn = new HashSet<long>();
        private readonly List<byte> gathered = new List<byte>();
    }

    // Every operation completes at once. Registers with no meaning here read back what was written.
    public abstract class FlashController : IDoubleWordPeripheral, IKnownSize
    {
        public abstract long Size { get; }

        public virtual void Reset() => registers.Clear();

        public virtual uint ReadDoubleWord(long offset) => registers.GetValueOrDefault(offset);

        public virtual void WriteDoubleWord(long offset, uint value) => registers[offset] = value;

        public void Erase(ulong address, int length)
        {
            if(address >= DataAddress && address + (ulong)length <= DataAddress + (ulong)data.Size)
            {
                data.Erase((long)(address - DataAddress), length);
                return;
            }
            machine.SystemBus.WriteBytes(Enumerable.Repeat((byte)0xFF, length).ToArray(), address);
        }

        protected FlashController(IMachine machine, NorFlash data)
        {
            this.machine = machine;
            this.data = data;
        }

        protected void ErasePage(uint address, int pageSize)
        {
            if(data.Step())
            {
                Erase(address - address % (uint)pageSize, pageSize);
            }
        }

        protected ulong DataAddress =>
            machine.SystemBus.GetRegistrationPoints(data).First().Range.StartAddress;

        protected readonly NorFlash data;

        private readonly IMachine machine;
        private readonly Dictionary<long, uint> registers = new Dictionary<long, uint>();
    }

    public class Stm32F0FlashController : FlashController
    {
        public Stm32F0FlashController(IMachine machine, NorFlash data) : base(machine, data)
        {
            Reset();
        }

        public override long Size => 0x400;

        public override void Reset()
        {
            base.Reset();
            base.WriteDoubleWord(Control, Locked);
        }

        public override uint ReadDoubleWord(long offset)
        {
            return offset == Status ? 0 : base.ReadDoubleWord(offset);
        }

        public override void WriteDoubleWord(long offset, uint value)
        {
            if(offset == Key && value == SecondKey && ReadDoubleWord(Key) == FirstKey)
            {
                base.WriteDoubleWord(Control, ReadDoubleWord(Control) & ~Locked);
            }
            if(offset == Control)
            {
                if((ReadDoubleWord(Control) & Locked) != 0)
                {
                    return;
                }
                data.Writable = (value & (Programming | Locked)) == Programming;
                if((value & PageErase) != 0 && (value & Start) != 0)
                {
                    ErasePage(ReadDoubleWord(Address), 2048);
                }
                value &= ~Start;
            }
            base.WriteDoubleWord(offset, value);
        }

        private const long Key = 0x04, Status = 0x0C, Control = 0x10, Address = 0x14;
        private const uint Programming = 0x01, PageErase = 0x02, Start = 0x40, Locked = 0x80;
        private const uint FirstKey = 0x45670123, SecondKey = 0xCDEF89AB;
    }

    public class Nrf52FlashController : FlashController
    {
        public Nrf52FlashController(IMachine machine, NorFlash data) : base(machine, data)
        {
        }

        public override long Size => 0x1000;

        // As CutPowerIn, but for the nth word written anywhere, an image's plain memory included.
        // The driver allows writing anew for each word.
        public int CutPowerInWords { get; set; }

        public override void Reset()
        {
            base.Reset();
            CutPowerInWords = 0;
        }

        public override uint ReadDoubleWord(long offset)
        {
            return offset == Ready || offset == ReadyNext ? 1 : base.ReadDoubleWord(offset);
        }

        public override void WriteDoubleWord(long offset, uint value)
        {
            if(offset == Config)
            {
                data.Writable = value == Writing;
                if(data.Writable && CutPowerInWords > 0 && --CutPowerInWords == 0)
                {
                    data.CutPowerIn = 1;
                    data.Step();
                }
            }
            if(offset == PageToErase && ReadDoubleWord(Config) == Erasing)
            {
                ErasePage(value, 4096);
            }
            base.WriteDoubleWord(offset, value);
        }

        private const long Ready = 0x400, ReadyNext = 0x408, Config = 0x504, PageToErase = 0x508;
        private const uint Writing = 1, Erasing = 2;
    }
}
