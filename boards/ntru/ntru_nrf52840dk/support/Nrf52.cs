// SPDX-License-Identifier: Apache-2.0

// Small changes to Renode's own models of the nRF52840's peripherals.

using System;
using System.Collections;
using System.Linq;
using System.Reflection;

using Antmicro.Renode.Core;
using Antmicro.Renode.Peripherals.Bus;
using Antmicro.Renode.Peripherals.I2C;
using Antmicro.Renode.Peripherals.Miscellaneous;
using Antmicro.Renode.Peripherals.Timers;
using Antmicro.Renode.Peripherals.UART;
using Antmicro.Renode.Peripherals.Wireless;
using Antmicro.Renode.Time;

namespace Antmicro.Renode.Peripherals.Ntru
{
    // Bluetooth needs the machines to meet every 10 microseconds, which makes Renode very slow. But
    // it needs that only while a radio is at work, and the controller's clock tells when that will be.
    public class Nrf52Radio : NRF52840_Radio, IRadio
    {
        public Nrf52Radio(IMachine machine, NRF52840_RTC clock) : base(machine)
        {
            this.clock = clock;
            FrameSent += (_, frame) =>
            {
                FramesSent++;
                Work(Turnaround + 8 * (Framing + frame[LengthInFrame]));
            };
        }

        public int FramesSent { get; private set; }

        // From now on the emulation's quantum follows all radios. Call it on one of them.
        public void PaceEmulation()
        {
            var emulation = EmulationManager.Instance.CurrentEmulation;
            var radios = new Nrf52Radio[0];
            var machines = 0;
            emulation.MasterTimeSource.Quantum = TimeInterval.FromMicroseconds(Fine);
            emulation.MasterTimeSource.SyncHook += now =>
            {
                if(machines != emulation.MachinesCount)
                {
                    machines = emulation.MachinesCount;
                    radios = emulation.Machines
                        .SelectMany(each => each.GetPeripheralsOfType<Nrf52Radio>()).ToArray();
                }
                var step = radios.Any(radio => radio.IsAtWork(now))
                    ? Fine
                    : radios.Min(radio => radio.MicrosecondsFree());
                emulation.MasterTimeSource.Quantum = TimeInterval.FromMicroseconds((ulong)step);
            };
        }

        public override void WriteDoubleWord(long offset, uint value)
        {
            if(offset <= Disable)
            {
                Work(Turnaround);
            }
            if(offset == Disable && value != 0)
            {
                BreakOffFrame();
            }
            // Renode logs an error each time for this shortcut, which has no effect here.
            base.WriteDoubleWord(offset, offset == Shortcuts ? value & ~StopSignalStrength : value);
            if(offset == Listen)
            {
                listening = true;
                if(early != null && earlyChannel == Channel && Now - earlySince <= Slack)
                {
                    Hear(early);
                }
                early = null;
            }
        }

        // Renode's radio takes frames of any connection, and keeps those that come while it is off.
        void IRadio.ReceiveFrame(byte[] frame, IRadio sender)
        {
            if(listening && ReadDoubleWord(RadioState) == Receiving)
            {
                Hear(frame);
            }
            else
            {
                early = frame;
                earlyChannel = Channel;
                earlySince = Now;
            }
        }

        private void Hear(byte[] frame)
        {
            var address = ReadDoubleWord(AddressBase) >> 8 | ReadDoubleWord(AddressPrefix) << 24;
            if(BitConverter.ToUInt32(frame, 0) == address)
            {
                listening = false;
                ReceiveFrame(frame, null);
            }
        }

        // Renode's radio signals the end of a frame even after it was disabled, and the controller then
        // takes that frame for the next connection's. Only the clock's private queue knows the signals.
        private void BreakOffFrame()
        {
            var source = machine.LocalTimeSource;
            var queue = (IEnumerable)DelayedActions.GetValue(source);
            lock(queue)
            {
                foreach(var task in queue.Cast<object>().ToArray())
                {
                    object Get(string name) => task.GetType().GetProperty(name).GetValue(task);
                    if(((Delegate)Get("What")).Target == this)
                    {
                        source.CancelActionToExecuteInSyncedState((ulong)Get("Id"));
                    }
                }
            }
        }

        private TimeInterval Now => machine.LocalTimeSource.ElapsedVirtualTime;

        private void Work(int microseconds)
        {
            var end = Now + TimeInterval.FromMicroseconds((ulong)microseconds);
            workEnds = end > workEnds ? end : workEnds;
        }

        private bool IsAtWork(TimeInterval now) => now < workEnds;

        // One compare register wakes the controller, which may then set the other to start the radio.
        private int MicrosecondsFree()
        {
            var toWaking = MicrosecondsTo(Waking);
            var toStart = MicrosecondsTo(Starting);
            if(toWaking >= 0 && toWaking < Coarse)
            {
                wakingEnds = Now + TimeInterval.FromMicroseconds((ulong)(toWaking + 3 * Awake));
            }
            var free = Now < wakingEnds ? Math.Max(toWaking, Awake) : Coarse;
            return toStart < -Turnaround ? Math.Min(free, Coarse)
                : Math.Clamp(toStart - 2 * Tick, Fine, Math.Min(free, Coarse));
        }

        private int MicrosecondsTo(long compare)
        {
            var ticks = (int)((clock.ReadDoubleWord(compare) - clock.ReadDoubleWord(Counter)) << 8) >> 8;
            return ticks * Tick;
        }

        private bool listening;
        private byte[] early;
        private int earlyChannel;
        private TimeInterval earlySince, workEnds, wakingEnds;
        private readonly NRF52840_RTC clock;

        private static readonly FieldInfo DelayedActions =
            typeof(TimeSourceBase).GetField("delayedActions", BindingFlags.NonPublic | BindingFlags.Instance);

        // A real frame begins with this much of preamble and address.
        private static readonly TimeInterval Slack = TimeInterval.FromMicroseconds(40);

        // In microseconds.
        private const int Fine = 10, Awake = 100, Coarse = 1000, Tick = 30, Turnaround = 250;
        private const int Framing = 6, LengthInFrame = 5;
        private const long Counter = 0x504, Waking = 0x540, Starting = 0x548;
        private const long Listen = 0x004, Disable = 0x010, Shortcuts = 0x200, AddressBase = 0x51C;
        private const long AddressPrefix = 0x524, RadioState = 0x550;
        private const uint StopSignalStrength = 0x100, Receiving = 2;
    }

    // Renode's UARTE stores a byte past the end of a full buffer, if it comes just before the driver
    // gives it the next one. This one lets the byte wait.
    public class Nrf52Uarte : NRF52840_UART, INRFEventProvider
    {
        public Nrf52Uarte(IMachine machine) : base(machine, easyDMA: true)
        {
        }

        // The driver links the end of a transmission to the task that stops it, which needs nothing.
        event Action<uint> INRFEventProvider.EventTriggered { add { } remove { } }

        protected override void CharWritten()
        {
            var size = ReadDoubleWord(BufferSize);
            if(size == 0 || ReadDoubleWord(Received) < size)
            {
                base.CharWritten();
            }
        }

        private const long BufferSize = 0x538, Received = 0x53C;
    }

    // Renode's RTC has no overflow event, so the kernel's time would jump back 32 s after the counter
    // first wraps, at 512 s. Its last compare channel, which Zephyr leaves alone, fires at the wrap.
    public class Nrf52KernelRtc : NRF52840_RTC, IDoubleWordPeripheral
    {
        public Nrf52KernelRtc(IMachine machine) : base(machine, 4)
        {
        }

        public new uint ReadDoubleWord(long offset) =>
            Translate(offset, base.ReadDoubleWord(Place(offset)), LastChannel, Overflow);

        public new void WriteDoubleWord(long offset, uint value) =>
            base.WriteDoubleWord(Place(offset), Translate(offset, value, Overflow, LastChannel));

        private static long Place(long offset) => offset == OverflowEvent ? LastEvent : offset;

        private static uint Translate(long offset, uint bits, uint from, uint to) =>
            offset < FirstMask || offset > LastMask ? bits
                : bits & ~(from | to) | ((bits & from) != 0 ? to : 0);

        private const long OverflowEvent = 0x104, LastEvent = 0x14C, FirstMask = 0x304, LastMask = 0x348;
        private const uint Overflow = 1 << 1, LastChannel = 1 << 19;
    }

    // Renode's generator starts its sequence anew after each pause, so keys and passkeys repeat.
    public class Nrf52Rng : IDoubleWordPeripheral, IKnownSize
    {
        public Nrf52Rng(IMachine machine)
        {
            inner = new NRF52840_RNG(machine);
        }

        public long Size => inner.Size;

        public GPIO IRQ => inner.IRQ;

        public void Reset() => inner.Reset();

        public uint ReadDoubleWord(long offset) =>
            offset == Value ? (uint)Random.Shared.Next(256) : inner.ReadDoubleWord(offset);

        public void WriteDoubleWord(long offset, uint value) => inner.WriteDoubleWord(offset, value);

        private readonly NRF52840_RNG inner;

        private const long Value = 0x508;
    }

    // Renode's TWI asks for one byte at a time, and its SHT45 then forgets the rest of its answer.
    public class Sht45OnTwi : SHT45, II2CPeripheral
    {
        byte[] II2CPeripheral.Read(int count) => Read(6);
    }
}
