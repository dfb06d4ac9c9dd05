using System;

/// <summary>One thread's primitive and buffers, and the timed calls of each operation.</summary>
sealed class Lane
{
    public readonly Primitive Primitive;
    readonly Job job;
    readonly Varying keys, nonces;
    readonly byte[] input;
    readonly int outputBytes;
    readonly bool opens;

    /// <summary>One, except for an AEAD that decrypts in place, which gets a copy for each call.</summary>
    byte[][] outputs;

    public Lane(Job job, byte[] payload)
    {
        this.job = job;
        Primitive = Catalog.Make(job);
        Primitive.SetKey(job.Key);
        keys = new Varying(job.Key);
        nonces = new Varying(job.IV);
        input = (byte[])payload.Clone();
        opens = job.IsAead && job.Decrypts;
        outputBytes = job.IsDigest || job.Derives ? job.TagBytes : input.Length + (opens ? -job.TagBytes : job.TagBytes);
        if (outputBytes < 0)
        {
            throw new RefusedException();
        }
        outputs = new[] { new byte[job.IsDigest ? Digest.LongestBytes : outputBytes] };
        // A new array's pages are not yet touched.
        Array.Clear(outputs[0], 0, outputs[0].Length);
    }

    public bool Allocates => job.FreshKey || Primitive.Allocates && !job.Streams;

    /// <summary>The untimed start of a run.</summary>
    public void Begin(int calls)
    {
        if (job.InPlace && opens)
        {
            outputs = Array.ConvertAll(new byte[calls][], unset => (byte[])input.Clone());
        }
        else if (job.InPlace)
        {
            input.CopyTo(outputs[0], 0);
        }
        if (job.Streams)
        {
            Primitive.Start(job.IV);
        }
    }

    public void Call(int first, int end)
    {
        for (int call = first; call < end; call++)
        {
            byte[] output = outputs[outputs.Length == 1 ? 0 : call], source = job.InPlace ? output : input;
            if (job.Streams)
            {
                Primitive.Piece(source, input.Length, output);
                continue;
            }
            if (job.FreshKey)
            {
                Primitive.SetKey(job.Decrypts ? job.Key : keys.ForCall(call));
            }
            Primitive.Message(job.IsAead && !opens ? nonces.ForCall(call) : job.IV, source, input.Length, output);
        }
    }

    public void End()
    {
        if (job.Streams)
        {
            Primitive.Finish(outputs[0]);
        }
    }

    public byte[] TakeOutput()
    {
        byte[] last = outputs[outputs.Length - 1], taken = new byte[outputBytes];
        Array.Copy(last, taken, outputBytes);
        Array.Clear(last, 0, last.Length);
        return taken;
    }

    public Frame Feed(Frame request)
    {
        byte[] piece = request.Payload, output = new byte[job.IsDigest ? 0 : piece.Length];
        long began = Team.NowNs();
        if (request.Flag("start"))
        {
            Primitive.Start(request.Hex("iv"));
        }
        Primitive.Piece(piece, piece.Length, output);
        if (job.IsDigest && request.Flag("finish"))
        {
            Primitive.Finish(outputs[0]);
            output = TakeOutput();
        }
        return new Frame(payload: output).With("ns", Team.NowNs() - began);
    }

    /// <summary>Call `i` sees these bytes with `i` XORed into the last four, big-endian.</summary>
    sealed class Varying
    {
        readonly byte[] bytes;
        int applied;

        public Varying(byte[] original)
        {
            bytes = (byte[])original.Clone();
        }

        public byte[] ForCall(int call)
        {
            for (int at = bytes.Length - 1, change = applied ^ call; at >= 0 && change != 0; at--, change >>= 8)
            {
                bytes[at] ^= (byte)change;
            }
            applied = call;
            return bytes;
        }
    }
}
