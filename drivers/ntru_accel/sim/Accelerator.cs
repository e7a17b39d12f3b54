// SPDX-License-Identifier: Apache-2.0

// The verilated accelerator as a Renode peripheral, a DMA controller for its streams, and faults
// for tests. They share a file because Renode compiles each file by itself, which takes seconds.

using System;
using System.Diagnostics;
using System.Runtime.InteropServices;

using Antmicro.Renode.Core;
using Antmicro.Renode.Exceptions;
using Antmicro.Renode.Logging;
using Antmicro.Renode.Peripherals.Bus;
using Antmicro.Renode.Peripherals.CPU;
using Antmicro.Renode.Peripherals.Memory;
using Antmicro.Renode.Peripherals.Timers;
using Antmicro.Renode.Time;
using Antmicro.Renode.Utilities;

namespace Antmicro.Renode.Peripherals.Ntru
{
    // struct Pins of pins.cpp.
    [StructLayout(LayoutKind.Sequential)]
    public struct Pins
    {
        public uint Reset, Address, AwValid, WValid, WData, ArValid;
        public uint InValid, InData, InLast, OutReady;

        public uint AwReady, WReady, BValid, ArReady, RValid, RData;
        public uint InReady, OutValid, OutData, OutLast;
        public uint Irq, Busy;
    }

    // This knows the buses and nothing of the registers: every answer comes from the RTL.
    //
    // The RTL gets one clock for each clock of emulated time. They are paid before each access, and
    // every microsecond in between, except while the RTL says that a clock would change nothing. An
    // access then takes the clocks of its handshake, during which a real CPU would be stalled.
    public class Accelerator : IDoubleWordPeripheral, IKnownSize, IDisposable
    {
        public Accelerator(IMachine machine, ulong frequency)
        {
            this.machine = machine;
            this.frequency = frequency;
            timer = new LimitTimer(machine.ClockSource, 1000000, this, "clock", 1, eventEnabled: true);
            timer.LimitReached += () => InStep(() => { });
        }

        public GPIO IRQ { get; } = new GPIO();
        public long Size => 0x2000;

        // Totals: clocks that the RTL got, those of them in handshakes, and accesses to it or its DMA.
        public ulong Clocks { get; set; }
        public ulong HandshakeClocks { get; set; }
        public ulong Accesses { get; set; }

        public void Load(ReadFilePath script, int lanes, int maxN, int engine, int plus = 0)
        {
            var command = new ProcessStartInfo("python3", $"\"{script}\" {lanes} {maxN} {engine} {plus}");

            command.RedirectStandardOutput = true;
            using(var python = Process.Start(command))
            {
                var path = python.StandardOutput.ReadToEnd().Trim();

                python.WaitForExit();
                library = python.ExitCode == 0 ? dlopen(path, 2) : IntPtr.Zero;
            }
            if(library == IntPtr.Zero)
            {
                throw new RecoverableException($"Cannot build the RTL; try: python3 {command.Arguments}");
            }
            Dispose();
            core = Function<Create>("ntru_accel_create")();
            clock = Function<Clock>("ntru_accel_clock");
            destroy = Function<Destroy>("ntru_accel_destroy");
            Reset();
        }

        public void Dispose()
        {
            if(core != IntPtr.Zero)
            {
                destroy(core);
                core = IntPtr.Zero;
            }
        }

        public void Reset()
        {
            if(core != IntPtr.Zero)
            {
                InStep(PulseReset);
            }
        }

        public uint ReadDoubleWord(long offset)
        {
            var value = 0u;

            Access(() => value = Faults == null ? Read(offset) : Faults.Read(offset, Read));
            return value;
        }

        public void WriteDoubleWord(long offset, uint value)
        {
            Access(() =>
            {
                if(Faults == null || Faults.LetsWrite())
                {
                    Write(offset, value);
                }
            });
        }

        internal XilinxDma Dma { get; set; }
        internal AcceleratorFaults Faults { get; set; }

        internal void Access(Action action)
        {
            if(machine.SystemBus.TryGetCurrentCPU(out var cpu))
            {
                cpu.SyncTime();
            }
            Accesses++;
            InStep(action);
        }

        internal void PulseReset()
        {
            pins.Reset = 1;
            Tick();
            Tick();
            pins.Reset = 0;
            Tick();
        }

        // Brings the RTL up to the present, and then acts.
        private void InStep(Action action)
        {
            machine.ClockSource.ExecuteInLock(() =>
            {
                var ticks = (decimal)machine.ClockSource.CurrentValue.Ticks;
                var now = (ulong)(ticks * frequency / TimeInterval.TicksPerSecond);

                for(; paid < now && Working; paid++)
                {
                    Tick();
                    Faults?.Clocked();
                }
                paid = now;
                action();
                IRQ.Set(Faults?.Interrupt(pins.Irq != 0) ?? pins.Irq != 0);
                if(timer.Enabled != Working)
                {
                    timer.Enabled = Working;
                }
            });
        }

        private bool Working => (pins.Busy != 0 || Dma?.Sending == true) && Faults?.ClockStopped != true;

        private void Tick()
        {
            var streams = Faults?.StreamsStalled == true ? null : Dma;

            pins.InValid = pins.OutReady = 0;
            streams?.Drive(ref pins);
            clock(core, ref pins);
            streams?.Sample(ref pins);
            Clocks++;
        }

        private uint Read(long offset)
        {
            pins.Address = (uint)offset;
            pins.ArValid = 1;
            Handshake(() => pins.RValid != 0);
            return pins.RData;
        }

        private void Write(long offset, uint value)
        {
            pins.Address = (uint)offset;
            pins.WData = value;
            pins.AwValid = pins.WValid = 1;
            Handshake(() => pins.BValid != 0);
        }

        private void Handshake(Func<bool> answered)
        {
            for(var i = 0; i < LongestAccess; i++)
            {
                Tick();
                HandshakeClocks++;
                pins.AwValid &= ~pins.AwReady;
                pins.WValid &= ~pins.WReady;
                pins.ArValid &= ~pins.ArReady;
                if(answered())
                {
                    return;
                }
            }
            this.Log(LogLevel.Error, "The RTL hangs the bus at 0x{0:X}", pins.Address);
            throw new CpuAbortException("The accelerator does not answer");
        }

        private T Function<T>(string name) => Marshal.GetDelegateForFunctionPointer<T>(dlsym(library, name));

        [DllImport("libdl.so.2")]
        private static extern IntPtr dlopen(string path, int flags);

        [DllImport("libdl.so.2")]
        private static extern IntPtr dlsym(IntPtr library, string name);

        private delegate IntPtr Create();
        private delegate void Clock(IntPtr core, ref Pins pins);
        private delegate void Destroy(IntPtr core);

        private IntPtr library, core;
        private Clock clock;
        private Destroy destroy;
        private Pins pins;
        private ulong paid;

        private readonly IMachine machine;
        private readonly ulong frequency;
        private readonly LimitTimer timer;

        private const int LongestAccess = 10000;
    }

    // A model of Xilinx's AXI DMA in direct register mode. Each channel moves a word a clock.
    public class XilinxDma : IDoubleWordPeripheral, IKnownSize
    {
        public XilinxDma(Accelerator accelerator, MappedMemory memory, uint memoryAddress)
        {
            this.accelerator = accelerator;
            this.memory = memory;
            this.memoryAddress = memoryAddress;
            accelerator.Dma = this;
            send = new Channel { Line = ToStreamIRQ };
            receive = new Channel { Line = FromStreamIRQ };
        }

        public GPIO ToStreamIRQ { get; } = new GPIO();
        public GPIO FromStreamIRQ { get; } = new GPIO();
        public long Size => 0x60;

        public void Reset()
        {
            foreach(var channel in new[] { send, receive })
            {
                channel.Control = channel.Events = channel.Left = 0;
                channel.Raise(0);
            }
        }

        public uint ReadDoubleWord(long offset)
        {
            var channel = offset < Spacing ? send : receive;
            var state = 0u;

            accelerator.Access(() => state = (channel.Control & Run) == 0 ? Halted : channel.Left == 0 ? Idle : 0);
            return offset % Spacing == Control ? channel.Control : offset % Spacing == Status ? channel.Events | state : 0;
        }

        public void WriteDoubleWord(long offset, uint value)
        {
            accelerator.Access(() => Write(offset < Spacing ? send : receive, offset % Spacing, value));
        }

        internal bool Sending => send.Left > 0;

        internal void Drive(ref Pins pins)
        {
            if(Sending)
            {
                pins.InValid = 1;
                pins.InData = memory.ReadDoubleWord(send.Address - memoryAddress);
                pins.InLast = send.Left == 1 ? 1u : 0;
            }
            pins.OutReady = receive.Left > 0 ? 1u : 0;
        }

        internal void Sample(ref Pins pins)
        {
            if((pins.InValid & pins.InReady) != 0)
            {
                send.Address += 4;
                send.Raise(--send.Left == 0 ? Done : 0);
            }
            if((pins.OutValid & pins.OutReady) != 0)
            {
                memory.WriteDoubleWord(receive.Address - memoryAddress, pins.OutData);
                receive.Address += 4;
                receive.Left = pins.OutLast != 0 ? 0 : receive.Left - 1;
                // A packet that is longer than its buffer is an error.
                receive.Raise(pins.OutLast != 0 ? Done : receive.Left == 0 ? Error : 0);
            }
        }

        private void Write(Channel channel, long register, uint value)
        {
            if(register == Control && (value & SoftReset) != 0)
            {
                Reset();
            }
            else if(register == Control && (channel.Events & Stuck) == 0)
            {
                channel.Control = value;
            }
            else if(register == Status)
            {
                channel.Events &= ~(value & (Done | Error));
            }
            else if(register == Address)
            {
                channel.Address = value;
            }
            else if(register == Length && (channel.Control & Run) != 0)
            {
                var start = (long)channel.Address - memoryAddress;
                var reachable = start >= 0 && start + value <= memory.Size;

                channel.Left = reachable ? (value + 3) / 4 : 0;
                channel.Raise(reachable ? 0 : Error);
            }
            channel.Raise(0);
        }

        private readonly Accelerator accelerator;
        private readonly MappedMemory memory;
        private readonly uint memoryAddress;
        private readonly Channel send, receive;

        private const long Spacing = 0x30, Control = 0x00, Status = 0x04, Address = 0x18, Length = 0x28;
        private const uint Run = 0x1, SoftReset = 0x4, Halted = 0x1, Idle = 0x2, Stuck = 0x10;
        private const uint Done = 0x1000, Error = 0x4000;

        private class Channel
        {
            // An error halts the channel until a reset.
            public void Raise(uint events)
            {
                Events |= events | (events == Error ? Stuck : 0);
                Control &= events == Error ? ~Run : ~0u;
                Line.Set((Events & Control & (Done | Error)) != 0);
            }

            public GPIO Line;
            public uint Control, Events, Address, Left;
        }
    }

    // Lets firmware under test break what surrounds the RTL. It is on no board: a test adds it.
    // Its registers are those of struct faults in tests/hardware/driver/src/faults.h.
    public class AcceleratorFaults : IDoubleWordPeripheral, IKnownSize
    {
        public AcceleratorFaults(Accelerator accelerator)
        {
            this.accelerator = accelerator;
            accelerator.Faults = this;
        }

        public long Size => 4 * registers.Length;

        public void Reset() => Array.Clear(registers, 0, registers.Length);

        public uint ReadDoubleWord(long offset) => registers[offset / 4];

        public void WriteDoubleWord(long offset, uint value)
        {
            accelerator.Access(() => registers[offset / 4] = value);
        }

        internal bool StreamsStalled => registers[StallStreams] != 0;
        internal bool ClockStopped => registers[StopClock] != 0;

        internal bool Interrupt(bool level) => level && registers[CutInterrupt] == 0 || registers[HoldInterrupt] != 0;

        internal uint Read(long offset, Func<long, uint> read)
        {
            if(!Reaches())
            {
                return registers[AbsentValue];
            }
            if(offset != registers[ForcedOffset])
            {
                return read(offset);
            }
            return read(offset) & ~registers[ForcedMask] | registers[ForcedValue];
        }

        internal bool LetsWrite() => !Elapses(DropWriteIn) & Reaches();

        internal void Clocked()
        {
            if(Elapses(ResetInClocks))
            {
                accelerator.PulseReset();
            }
        }

        private bool Reaches()
        {
            if(Elapses(ResetInAccesses))
            {
                accelerator.PulseReset();
            }
            registers[Absent] |= Elapses(AbsentIn) ? 1u : 0;
            registers[UnclockedAccesses] += ClockStopped ? 1u : 0;
            return registers[Absent] == 0 && !ClockStopped;
        }

        private bool Elapses(int counter) => registers[counter] > 0 && --registers[counter] == 0;

        private readonly Accelerator accelerator;
        private readonly uint[] registers = new uint[16];

        private const int Absent = 0, AbsentValue = 1, AbsentIn = 2, ForcedOffset = 3, ForcedMask = 4,
            ForcedValue = 5, CutInterrupt = 6, StallStreams = 7, DropWriteIn = 8, ResetInClocks = 9,
            ResetInAccesses = 10, StopClock = 11, UnclockedAccesses = 12, HoldInterrupt = 13;
    }
}
