using System;
using System.Globalization;
using System.IO;
using System.Runtime.InteropServices;

/// <summary>What Linux tells of the calling thread. Elsewhere everything is zero, and nothing is pinned.</summary>
static class Linux
{
    const string Statistics = "/proc/thread-self/schedstat";
    const int RusageThread = 1, RusageWords = 18;
    static readonly bool IsHere = File.Exists(Statistics);

    /// <summary>Time on the run queue, which went to other work. CPU time would also leave out waits for the collector.</summary>
    public static long WaitedNs() =>
        IsHere ? long.Parse(File.ReadAllText(Statistics).Split(' ')[1], CultureInfo.InvariantCulture) : 0;

    public static long InvoluntarySwitches()
    {
        var usage = new IntPtr[RusageWords];
        return IsHere && getrusage(RusageThread, usage) == 0 ? usage[RusageWords - 1].ToInt64() : 0;
    }

    public static bool Pin(int core)
    {
        var set = new ulong[core / 64 + 1];
        set[core / 64] = 1UL << core % 64;
        return IsHere && sched_setaffinity(0, new IntPtr(8 * set.Length), set) == 0;
    }

    [DllImport("libc")]
    static extern int getrusage(int who, [Out] IntPtr[] usage);

    [DllImport("libc")]
    static extern int sched_setaffinity(int thread, IntPtr setBytes, ulong[] set);
}
