// SPDX-License-Identifier: Apache-2.0

// Records how long an emulated chip spends in each state. It watches the core's waits and the
// stores to its peripherals, and takes nothing on the firmware's word.

using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

using Antmicro.Renode.Core;
using Antmicro.Renode.Peripherals.Bus;
using Antmicro.Renode.Peripherals.CPU;
using Antmicro.Renode.Peripherals.IRQControllers;
using Antmicro.Renode.Peripherals.UART;
using Antmicro.Renode.Peripherals.Wireless;
using Antmicro.Renode.Time;

namespace Antmicro.Renode.Peripherals.Ntru
{
    // Renode has no place for a part without registers, so this has one, which does nothing.
    public abstract class Meter : IDoubleWordPeripheral, IKnownSize
    {
        public long Size => 4;

        public uint ReadDoubleWord(long offset) => 0;

        public void WriteDoubleWord(long offset, uint value)
        {
        }

        public bool IsOff => core == "off";

        public void Reset() => Change(() =>
        {
            on.Clear();
            core = "running";
            (wokeAt, counted) = (since, null);
        });

        // The supply is cut when `mask` is stored at `offset` of the pins.
        public void CutPowerAt(long offset, uint mask) => Watch(Find("gpio"), (at, value) =>
        {
            if(at == offset && (value & mask) != 0)
            {
                Change(() =>
                {
                    on.Clear();
                    core = "off";
                });
                cpu.IsHalted = true;
            }
        });

        // Seconds. Unless it is 0, it overrides the quantum that the radios ask for.
        public double Stride { get; set; }

        // Call it after the radio's PaceEmulation.
        public void AllowStrides()
        {
            var source = EmulationManager.Instance.CurrentEmulation.MasterTimeSource;
            source.SyncHook += _ =>
            {
                if(Stride > 0)
                {
                    source.Quantum = TimeInterval.FromSeconds(Stride);
                }
            };
        }

        // JSON, with the seconds in each state and the count of each event so far.
        public string Totals()
        {
            Change(() => { });
            return "{" + string.Join(", ", totals.Select(each =>
                $"\"{each.Key}\": {each.Value.ToString("R", CultureInfo.InvariantCulture)}")) + "}";
        }

        protected Meter(IMachine machine)
        {
            this.machine = machine;
            cpu = machine.SystemBus.GetCPUs().OfType<CortexM>().Single();
            cpu.AddHookAtWfiStateChange(waits => Change(() =>
            {
                if(!IsOff)
                {
                    core = waits ? "waiting" : "running";
                    wokeAt = since;
                    Observe(waits);
                }
            }));
            Watch(Find("dataFlash"), (_, __) => Count("flash bytes", 4));
        }

        // Whether a core that waits now is in its deep sleep.
        protected abstract bool IsAsleep { get; }

        // The core begins or ends a wait.
        protected virtual void Observe(bool waits)
        {
        }

        protected IBusPeripheral Find(string name) => (IBusPeripheral)machine["sysbus." + name];

        protected void Watch(IBusPeripheral peripheral, Action<long, uint> stored) =>
            machine.SystemBus.SetHookBeforePeripheralWrite<uint>(peripheral, (value, offset) =>
            {
                stored(offset, value);
                return value;
            });

        protected void Switch(string name, bool isOn) =>
            Change(() => { var _ = isOn ? on.Add(name) : on.Remove(name); }, true);

        protected void Count(string name, double amount)
        {
            lock(totals)
            {
                totals[name] = totals.GetValueOrDefault(name) + amount;
            }
        }

        protected readonly IMachine machine;
        protected readonly HashSet<string> on = new HashSet<string>();

        // Books the time since the last change. The machine's clock lags behind a running core, and
        // is ahead of one that has begun to wait. So a run is timed by its instructions.
        private void Change(Action change, bool isPeripheral = false)
        {
            lock(totals)
            {
                var executed = cpu.ExecutedInstructions;
                var fresh = executed - Math.Min(counted ?? executed, executed);
                counted = executed;
                Count("instructions", fresh);
                wokeAt += fresh / (1e6 * cpu.PerformanceInMips);

                var clock = machine.ElapsedVirtualTime.TimeElapsed.TotalSeconds;
                var now = core != "running" ? clock : isPeripheral ? Math.Max(wokeAt, clock) : wokeAt;
                var span = Math.Max(0, now - since);
                since += span;
                Count(core != "waiting" ? core : IsAsleep ? "asleep" : "idle", span);
                foreach(var name in on)
                {
                    Count("on " + name, span);
                }
                change();
            }
        }

        private string core = "running";
        private double since, wokeAt;
        private ulong? counted;
        private readonly CortexM cpu;
        private readonly Dictionary<string, double> totals = new Dictionary<string, double>();
    }

    // Any wait of this chip is a deep sleep, unless a peripheral holds its fast clock.
    public class Nrf52Meter : Meter
    {
        public Nrf52Meter(IMachine machine) : base(machine)
        {
            WatchTasks("clock", "crystal");
            WatchTasks("uart0", "console receiver");
            WatchTasks("uart1", "link receiver");
            WatchTasks("timer0", "timer 0");
            WatchTasks("timer1", "timer 1");
            WatchTasks("rng", "generator");
            ((NRF52840_Radio)Find("radio")).EventTriggered += what =>
            {
                if(what == Sending || what == Listening || what == Disabled)
                {
                    Switch("radio sender", what == Sending);
                    Switch("radio receiver", what == Listening);
                    Count("radio starts", what == Disabled ? 0 : 1);
                }
            };
        }

        protected override bool IsAsleep => on.Count == 0;

        private void WatchTasks(string peripheral, string name) => Watch(Find(peripheral), (at, value) =>
        {
            var isTimer = peripheral.StartsWith("timer");
            if(value != 0 && (at == Start || at == Stop || (isTimer && at == Shutdown)))
            {
                Switch(name, at == Start);
            }
        });

        private const long Start = 0, Stop = 4, Shutdown = 0x10;
        private const uint Disabled = 0x110, Sending = 0x154, Listening = 0x158;
    }

    // Stop mode halts the clocks of all peripherals. It saves little with the main regulator on, or
    // with the clocks kept for a debugger.
    public class Stm32L0Meter : Meter
    {
        public Stm32L0Meter(IMachine machine) : base(machine)
        {
            nvic = (NVIC)Find("nvic");
            // The clocks start anew even if an interrupt ends the sleep before it has begun.
            Watch(Find("pwr"), (at, value) => Count("wakes",
                at == 0 && (value & LowPowerRegulator) == 0 && Has("pwr", LowPowerRegulator) ? 1 : 0));
        }

        protected override bool IsAsleep => isStopped;

        protected override void Observe(bool waits)
        {
            var link = (STM32F7_USART)Find("link");
            if(isStopped && !waits)
            {
                // Renode's UART would hear these, and the chip's would not.
                Count("unheard", link.BufferState == BufferState.Empty ? 0 : 1);
            }
            isStopped = waits && nvic.DeepSleepEnabled && Has("pwr", LowPowerRegulator)
                && !Has("debugConfiguration", DebugInStop, 4);
            on.Clear();
            foreach(var (peripheral, bits, name) in consumers)
            {
                if(!isStopped && Has(peripheral, bits))
                {
                    on.Add(name);
                }
            }
        }

        private bool Has(string peripheral, uint bits, long offset = 0) =>
            (((IDoubleWordPeripheral)Find(peripheral)).ReadDoubleWord(offset) & bits) == bits;

        private bool isStopped;
        private readonly NVIC nvic;
        private readonly (string, uint, string)[] consumers =
        {
            ("console", 0x5, "console receiver"), ("link", 0x5, "link receiver"), ("rng", 0x4, "generator"),
        };

        private const uint LowPowerRegulator = 0x1, DebugInStop = 0x2;
    }
}
