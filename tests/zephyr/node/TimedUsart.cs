// SPDX-License-Identifier: Apache-2.0

// An STM32F0's USART with the timing of its line, which Renode's own model lacks. Each byte takes
// ten bits of time in either direction, and one that finds the last unread is lost to an overrun.

using System;
using System.Collections.Concurrent;
using System.Collections.Generic;

using Antmicro.Renode.Core;
using Antmicro.Renode.Peripherals.Bus;
using Antmicro.Renode.Peripherals.Timers;
using Antmicro.Renode.Peripherals.UART;

namespace Antmicro.Renode.Peripherals.Ntru
{
    [AllowedTranslations(AllowedTranslation.WordToDoubleWord)]
    public class TimedUsart : IUART, IDoubleWordPeripheral, IKnownSize
    {
        public TimedUsart(IMachine machine, uint frequency)
        {
            timer = new LimitTimer(machine.ClockSource, BaudRate, this, "line", 10, eventEnabled: true);
            timer.LimitReached += PassAByte;
        }

        public event Action<byte> CharReceived;

        public GPIO IRQ { get; } = new GPIO();
        public long Size => 0x400;
        public Bits StopBits => Bits.One;
        public Parity ParityBit => Parity.None;
        public uint BaudRate => 115200;

        public int Overruns { get; private set; }

        public void Reset()
        {
            line.Clear();
            registers.Clear();
            received = leaving = null;
            overrun = false;
            IRQ.Unset();
        }

        public void WriteChar(byte value)
        {
            line.Enqueue(value);
            timer.Enabled = true;
        }

        public uint ReadDoubleWord(long offset)
        {
            if(offset == Status)
            {
                return Enabled | (overrun ? Overrun : 0) | (received.HasValue ? HasData : 0)
                    | (leaving.HasValue ? 0 : AllSent);
            }
            if(offset == Receive)
            {
                var value = received.GetValueOrDefault();
                received = null;
                Update();
                return value;
            }
            return registers.GetValueOrDefault(offset);
        }

        public void WriteDoubleWord(long offset, uint value)
        {
            if(offset == Send)
            {
                leaving = (byte)value;
                timer.Enabled = true;
            }
            overrun &= offset != Clear || (value & Overrun) == 0;
            registers[offset] = value;
            Update();
        }

        private void PassAByte()
        {
            if(leaving.HasValue)
            {
                CharReceived?.Invoke(leaving.Value);
                leaving = null;
            }
            else if(line.IsEmpty)
            {
                timer.Enabled = false;
            }
            if(line.TryDequeue(out var value))
            {
                overrun |= received.HasValue;
                Overruns += received.HasValue ? 1 : 0;
                received = received ?? value;
                Update();
            }
        }

        private void Update()
        {
            IRQ.Set((registers.GetValueOrDefault(Control) & HasData) != 0 && (received.HasValue || overrun));
        }

        private readonly LimitTimer timer;
        private readonly ConcurrentQueue<byte> line = new ConcurrentQueue<byte>();
        private readonly Dictionary<long, uint> registers = new Dictionary<long, uint>();
        private byte? received, leaving;
        private bool overrun;

        private const long Control = 0x00, Status = 0x1C, Clear = 0x20, Receive = 0x24, Send = 0x28;
        private const uint Overrun = 0x08, HasData = 0x20, AllSent = 0xC0, Enabled = 0x600000;
    }
}
