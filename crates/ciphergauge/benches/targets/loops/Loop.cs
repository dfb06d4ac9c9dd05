// Plain loops over 64-byte messages. ../runtime_loops.rs says what they do and print.
using System;
using System.Buffers.Binary;
using System.Diagnostics;
using System.Security.Cryptography;

static class Loop
{
    const double WarmingNs = 2e8, TimingNs = 1e9, BatchNs = 1e6;
    const int Turns = 100;

    static readonly byte[] Message = new byte[64], Output = new byte[64];

    static (string, Action)[] Aeads()
    {
        var gcm = new AesGcm(new byte[16], 16);
        byte[] nonce = new byte[12], associated = new byte[13], tag = new byte[16];
        long counter = 0;
        void Encrypt()
        {
            for (int i = 0; i < Turns; i++)
            {
                BinaryPrimitives.WriteInt64LittleEndian(nonce, ++counter);
                gcm.Encrypt(nonce, Message, Output, tag, associated);
            }
        }
        return [("AesGcm.Encrypt", Encrypt)];
    }

    static (string, Action)[] Hashes()
    {
        var incremental = IncrementalHash.CreateHash(HashAlgorithmName.SHA256);
        var reused = SHA256.Create();
        void HashData()
        {
            for (int i = 0; i < Turns; i++)
            {
                SHA256.HashData(Message, Output);
            }
        }
        void Incremental()
        {
            for (int i = 0; i < Turns; i++)
            {
                incremental.AppendData(Message);
                incremental.GetHashAndReset(Output);
            }
        }
        void Reused()
        {
            for (int i = 0; i < Turns; i++)
            {
                reused.TryComputeHash(Message, Output, out _);
            }
        }
        return [("HashData", HashData), ("IncrementalHash", Incremental), ("TryComputeHash", Reused)];
    }

    static double NsSince(long timestamp) => (Stopwatch.GetTimestamp() - timestamp) * 1e9 / Stopwatch.Frequency;

    static double MeanNs(Action turns, double spanNs)
    {
        long began = Stopwatch.GetTimestamp(), calls = 0;
        double spent;
        do
        {
            turns();
            calls += Turns;
            spent = NsSince(began);
        } while (spent < spanNs);
        return spent / calls;
    }

    static void Main(string[] arguments)
    {
        var candidates = arguments switch
        {
            ["aes-128-gcm"] => Aeads(),
            ["sha256"] => Hashes(),
            _ => throw new ArgumentException("name aes-128-gcm or sha256"),
        };
        foreach (var (_, turns) in candidates)
        {
            MeanNs(turns, WarmingNs);
        }
        for (long began = Stopwatch.GetTimestamp(); NsSince(began) < TimingNs;)
        {
            foreach (var (name, turns) in candidates)
            {
                Console.WriteLine($"{MeanNs(turns, BatchNs):F2} {name}");
            }
        }
    }
}
