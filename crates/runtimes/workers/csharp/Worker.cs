using System;
using System.Collections.Generic;
using System.IO;
using System.Runtime.InteropServices;
using System.Security.Cryptography;

/// <summary>The worker for .NET and for Mono: it answers requests until its input ends.</summary>
static class Worker
{
    /// <summary>Each method is compiled once, at its first call, so one short period absorbs that.</summary>
    const long WarmUpNs = 1000000;

    /// <summary>A batch this long holds a collection, wherever they amount to anything.</summary>
    const long CollectedBatchNs = 10000000;

    static readonly Dictionary<int, Team> Cases = new Dictionary<int, Team>();

    static void Main()
    {
        string path = Environment.GetEnvironmentVariable("CIPHERGAUGE_REPLIES");
        using (Stream requests = new BufferedStream(Console.OpenStandardInput()))
        using (Stream replies = new FileStream(path, FileMode.Open, FileAccess.Write, FileShare.ReadWrite))
        {
            try
            {
                while (true)
                {
                    AnswerOrFault(Frame.Read(requests)).Write(replies);
                }
            }
            catch (EndOfStreamException)
            {
                return;
            }
        }
    }

    static Frame AnswerOrFault(Frame request)
    {
        try
        {
            return Answer(request);
        }
        catch (RefusedException)
        {
            return new Frame("refused");
        }
        catch (Exception fault)
        {
            // Weak keys, and ciphers that the system's library lacks, are declined with a CryptographicException.
            bool isDeclined = fault is NotSupportedException || fault is ArgumentException || fault is OutOfMemoryException
                || fault is CryptographicException && request.Verb == "prepare";
            return new Frame(isDeclined ? "unsupported" : "error").With("reason", fault.Message);
        }
    }

    static Frame Answer(Frame request)
    {
        int number = request.Number("case");
        switch (request.Verb)
        {
            case "hello":
                string[] runtime = RuntimeInformation.FrameworkDescription.Split(' ');
                return new Frame().With("protocol", 1).With("library", runtime[0]).With("version", runtime[1])
                    .With("file", typeof(SHA256).Assembly.Location)
                    .With("capabilities", "fresh_key,in_place,stream,threads,feed,derive");
            case "prepare":
                Cases.Remove(number);
                Cases[number] = new Team(request);
                Lane lane = Cases[number].Lanes[0];
                Frame ready = lane.Primitive is Pbkdf2 ? new Frame() : new Frame().With("warm_up_ns", WarmUpNs);
                return lane.Allocates ? ready.With("batch_ns", CollectedBatchNs) : ready;
            case "run":
                return Cases[number].Time(request.Number("warm"), request.Number("calls"));
            case "output":
                return Cases[number].Output();
            case "feed":
                return Cases[number].Lanes[0].Feed(request);
            case "release":
                Cases.Remove(number);
                return new Frame();
            default:
                throw new NotSupportedException("the worker does not know '" + request.Verb + "'");
        }
    }
}
