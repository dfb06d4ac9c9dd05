using System;
using System.Security.Cryptography;

/// <summary>A hash or HMAC. It is ready for the next message as soon as one is finished.</summary>
sealed class Digest : Primitive
{
    public const int LongestBytes = 64;

    readonly string name;
    readonly Job job;

    public Digest(string name, Job job)
    {
        this.name = name;
        this.job = job;
    }

    public override void Message(byte[] iv, byte[] input, int length, byte[] output)
    {
        Piece(input, length, output);
        Finish(output);
    }

#if NET
    IncrementalHash hash;

    public override void SetKey(byte[] key)
    {
        var algorithm = new HashAlgorithmName(name);
        hash?.Dispose();
        hash = job.IsMac ? IncrementalHash.CreateHMAC(algorithm, key) : IncrementalHash.CreateHash(algorithm);
        Require(job.TagBytes <= hash.HashLengthInBytes, "the digest is not that long");
    }

    public override void Start(byte[] iv) => hash.GetHashAndReset();

    public override void Piece(byte[] input, int length, byte[] output) => hash.AppendData(input.AsSpan(0, length));

    public override void Finish(byte[] digest) => hash.GetHashAndReset(digest);
#else
    HashAlgorithm hash;

    public override bool Allocates => true;

    public override void SetKey(byte[] key)
    {
        hash = hash ?? HashAlgorithm.Create((job.IsMac ? "HMAC" : "") + name);
        Require(hash != null, Catalog.Absent);
        Require(8 * job.TagBytes <= hash.HashSize, "the digest is not that long");
        if (job.IsMac)
        {
            hash.Initialize();
            ((HMAC)hash).Key = key;
        }
    }

    public override void Start(byte[] iv) => hash.Initialize();

    public override void Piece(byte[] input, int length, byte[] output) => hash.TransformBlock(input, 0, length, null, 0);

    public override void Finish(byte[] digest)
    {
        hash.TransformFinalBlock(Array.Empty<byte>(), 0, 0);
        hash.Hash.CopyTo(digest, 0);
        hash.Initialize();
    }
#endif
}
