using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Runtime.ExceptionServices;
using System.Threading;

/// <summary>A prepared case: a lane for each thread, timed together.</summary>
sealed class Team
{
    public readonly List<Lane> Lanes = new List<Lane>();
    readonly int[] cores;
    int arrivals;
    volatile ExceptionDispatchInfo fault;

    public Team(Frame request)
    {
        var job = new Job(request);
        cores = Array.ConvertAll(request.Text("cores").Split(new[] { ',' }, StringSplitOptions.RemoveEmptyEntries), int.Parse);
        do
        {
            Lanes.Add(new Lane(job, request.Payload));
        }
        while (Lanes.Count < request.Number("threads"));
    }

    struct Span
    {
        public long Began, Ended, WaitedNs, Switches;
    }

    public static long NowNs() => (long)(Stopwatch.GetTimestamp() * (1e9 / Stopwatch.Frequency));

    public Frame Time(int warm, int calls)
    {
        var spans = new Span[Lanes.Count];
        var others = new List<Thread>();
        arrivals = 0;
        fault = null;
        for (int next = 1; next < Lanes.Count; next++)
        {
            int index = next;
            others.Add(new Thread(() => spans[index] = TimeLane(index, warm, calls)) { IsBackground = true });
            others[index - 1].Start();
        }
        Span whole = spans[0] = TimeLane(0, warm, calls);
        others.ForEach(other => other.Join());
        fault?.Throw();
        for (int index = 1; index < spans.Length; index++)
        {
            whole.Began = Math.Min(whole.Began, spans[index].Began);
            whole.Ended = Math.Max(whole.Ended, spans[index].Ended);
            whole.WaitedNs = Math.Max(whole.WaitedNs, spans[index].WaitedNs);
            whole.Switches += spans[index].Switches;
        }
        long ns = whole.Ended - whole.Began;
        return new Frame().With("ns", ns).With("cpu_ns", ns - whole.WaitedNs).With("switches", whole.Switches);
    }

    Span TimeLane(int index, int warm, int calls)
    {
        var span = new Span();
        Lane lane = Lanes[index];
        try
        {
            if (index > 0 && index < cores.Length)
            {
                Linux.Pin(cores[index]);
            }
            lane.Begin(warm + calls);
            Meet();
            long waitedNs = Linux.WaitedNs(), switches = Linux.InvoluntarySwitches();
            lane.Call(0, warm);
            Meet();
            span.Began = NowNs();
            lane.Call(warm, warm + calls);
            span.Ended = NowNs();
            span.Switches = Linux.InvoluntarySwitches() - switches;
            span.WaitedNs = Linux.WaitedNs() - waitedNs;
            lane.End();
        }
        catch (Exception thrown)
        {
            fault = ExceptionDispatchInfo.Capture(thrown);
        }
        return span;
    }

    /// <summary>It spins, since waking a sleeping thread would cost more than many a call.</summary>
    void Meet()
    {
        int full = (Interlocked.Increment(ref arrivals) + Lanes.Count - 1) / Lanes.Count * Lanes.Count;
        while (Volatile.Read(ref arrivals) < full && fault == null)
        {
            Thread.Yield();
        }
    }

    public Frame Output()
    {
        List<byte[]> outputs = Lanes.ConvertAll(lane => lane.TakeOutput());
        if (!outputs.TrueForAll(output => output.AsSpan().SequenceEqual(outputs[0])))
        {
            throw new InvalidOperationException("its threads gave different answers for one message");
        }
        return new Frame(payload: outputs[0]).With("note", Lanes[0].Primitive.Note);
    }
}
